//! `allow.namePrefix`: which names in the cloud belong to a namespace.

use windlass_crds::config::{Allow, NAMESPACE};

use super::violations::refusal;
use crate::references::is_unresolved;
use crate::{Declaration, Error, Naming};

/// Refuses a name that lacks the namespace's prefix, or that has the longer prefix of another namespace.
/// `exists` says whether there is a namespace of some name.
pub fn check_name(
    config: &str,
    allow: &Allow,
    namespace: &str,
    name: &str,
    exists: impl Fn(&str) -> bool,
) -> Result<(), Error> {
    let Some(template) = &allow.name_prefix else { return Ok(()) };
    let prefix = template.replace(NAMESPACE, namespace);
    let remedy = if !name.starts_with(&prefix) {
        format!("Choose a name that starts with {prefix}")
    } else if let Some(other) = longer_namespaces(template, namespace, name).into_iter().find(|other| exists(other)) {
        format!(
            "Names that start with {} belong to namespace {other}. Choose another",
            template.replace(NAMESPACE, &other)
        )
    } else {
        return Ok(());
    };
    Err(refusal(config, &format!("the name {name}"), &remedy))
}

/// Checks a name whose prefix may also follow one of `starts`. A name that is not known yet passes.
pub fn check_started_name(starts: &[&str], name: &str, check: impl Fn(&str) -> Result<(), Error>) -> Result<(), Error> {
    let mut rests = starts.iter().filter_map(|start| name.strip_prefix(start));
    if is_unresolved(name) || rests.any(|rest| check(rest).is_ok()) { Ok(()) } else { check(name) }
}

/// The namespaces that would have a longer prefix than this one, and one that the name starts with.
fn longer_namespaces(template: &str, namespace: &str, name: &str) -> Vec<String> {
    // IAM ignores the case of a name.
    let (template, name) = (template.to_ascii_lowercase(), name.to_ascii_lowercase());
    let Some(start) = template.find(NAMESPACE) else { return vec![] };
    let candidates = (start + namespace.len() + 1..=name.len()).filter_map(|end| name.get(start..end));
    candidates.filter(|other| name.starts_with(&template.replace(NAMESPACE, other))).map(String::from).collect()
}

/// What the object's name, or its annotation, contributes to the resource's name. A DNS name, for one, takes nothing.
pub fn given_part(naming: Naming, declaration: &dyn Declaration, given: &str) -> Option<String> {
    const MARKER: &str = "\0";
    match naming {
        Naming::Given => Some(given.into()),
        Naming::Assigned => None,
        // The annotation may hold the whole name, with the parent's name in front.
        Naming::Derived => {
            let (pattern, name) = (declaration.name(MARKER), declaration.name(given));
            let (before, after) = pattern.split_once(MARKER)?;
            Some(name.strip_prefix(before).and_then(|rest| rest.strip_suffix(after)).unwrap_or(given).into())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_may_fall_under_a_longer_namespace() {
        assert_eq!(longer_namespaces("$(namespace)-", "a", "a-B-c-logs"), ["a-b", "a-b-c"]);
        assert_eq!(longer_namespaces("Team.$(namespace)", "a", "Team.abé"), ["ab", "abé"]);
        assert!(longer_namespaces("$(namespace)-", "a-b", "a-b-logs").is_empty());
        assert!(longer_namespaces("acme-", "a", "acme-a-b-logs").is_empty());
    }
}
