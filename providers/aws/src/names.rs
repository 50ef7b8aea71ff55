//! What a kind's name in AWS may be.

use windlass_contract::{Error, Naming, Reason, Result};

const RENAME: &str = "Rename the object, or give another name in the annotation crossplane.io/external-name";

#[derive(Clone, Copy)]
pub enum NameRule {
    /// The shortest and longest length, and the punctuation allowed besides ASCII letters and digits.
    Given(usize, usize, &'static str),
    /// Made from the spec. The rule, if there is one, is for the given name after the first `:`.
    Derived(Option<(usize, &'static str)>),
    /// An id with this prefix. It may hold dashes, and after the prefix `arn:` the punctuation of an ARN.
    Assigned(&'static str),
}

impl NameRule {
    pub const fn naming(self) -> Naming {
        match self {
            Self::Given(..) => Naming::Given,
            Self::Derived(_) => Naming::Derived,
            Self::Assigned(_) => Naming::Assigned,
        }
    }

    pub fn check(self, name: &str) -> Result<()> {
        match self {
            Self::Given(shortest, longest, punctuation) => {
                let fits = (shortest..=longest).contains(&name.len()) && made_of(name, punctuation);
                let problem = format!(
                    "must have {shortest} to {longest} characters, all letters, digits or one of {punctuation}"
                );
                refuse("name", name, (!fits).then_some(&problem))
            }
            // It is empty until the references that it is made from have values.
            Self::Derived(Some((longest, punctuation))) if !name.is_empty() => {
                Self::Given(1, longest, punctuation).check(name.split_once(':').map_or(name, |(_, given)| given))
            }
            Self::Assigned(prefix)
                if !name.is_empty()
                    && !name.strip_prefix(prefix).is_some_and(|rest| made_of(rest, id_punctuation(prefix))) =>
            {
                let message = format!(
                    "AWS picks this kind's id, so the annotation crossplane.io/external-name can only name an existing \
                     one, as {prefix}<letters and digits>. Correct {name:?}, or remove the annotation"
                );
                Err(Error::terminal(Reason::InvalidName, message))
            }
            _ => Ok(()),
        }
    }
}

/// `what` is such as "bucket name".
pub fn refuse(what: &str, name: &str, problem: Option<&str>) -> Result<()> {
    problem.map_or(Ok(()), |problem| {
        Err(Error::terminal(Reason::InvalidName, format!("the {what} {name:?} {problem}. {RENAME}")))
    })
}

fn id_punctuation(prefix: &str) -> &'static str {
    if prefix.starts_with("arn:") { ":/-" } else { "-" }
}

fn made_of(text: &str, punctuation: &str) -> bool {
    text.chars().all(|c| c.is_ascii_alphanumeric() || punctuation.contains(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_annotated_id_cannot_be_a_wildcard() {
        let rule = NameRule::Assigned("vpc-");
        assert_eq!(["", "vpc-0a", "vpc-*", "prod"].map(|name| rule.check(name).is_ok()), [true, true, false, false]);
    }

    #[test]
    fn only_the_given_part_of_a_derived_name_is_checked() {
        let rule = NameRule::Derived(Some((3, "-")));
        assert_eq!(
            ["", "cluster:a-b", "c:a/b", "c:a:b", "c:long"].map(|name| rule.check(name).is_ok()),
            [true, true, false, false, false]
        );
    }
}
