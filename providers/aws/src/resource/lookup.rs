//! Finds a resource whose id the cloud assigned: by that id while it stands, and otherwise by the owner tag.

use windlass_contract::tags::Tags;
use windlass_contract::{Context, Goal, OWNER_TAG};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Lookup {
    Id(String),
    /// Values of the owner tag, in which `*` stands for any installation.
    Marks(Vec<String>),
}

/// The lookups to try, in order.
pub fn lookups(context: &Context) -> Vec<Lookup> {
    let by_id = (!context.name.is_empty()).then(|| Lookup::Id(context.name.clone()));
    by_id.into_iter().chain((!context.pinned).then(|| Lookup::Marks(marks(context)))).collect()
}

/// A twin from another installation is looked for too, so that disaster recovery never makes a second resource.
pub fn marks(context: &Context) -> Vec<String> {
    let claimant = &context.claimant;
    match context.goal {
        Goal::Gone => vec![claimant.owner.mark()],
        Goal::Exist => {
            [format!("*{}", claimant.owner.suffix())].into_iter().chain(claimant.adopts_from.clone()).collect()
        }
    }
}

/// How strongly tags tie a resource to this object, least first; `None` if they do not.
pub fn rank(context: &Context, tags: &Tags) -> Option<usize> {
    let (claimant, mark) = (&context.claimant, tags.get(OWNER_TAG)?);
    let is_twin = mark.find('/').is_some_and(|slash| mark[slash..] == claimant.owner.suffix());
    let ties = [*mark == claimant.owner.mark(), Some(mark) == claimant.adopts_from.as_ref(), is_twin];
    ties.iter().position(|&tied| tied).filter(|&rank| rank == 0 || context.goal == Goal::Exist)
}

impl Lookup {
    /// The one that was looked for. The cloud's own filtering is not relied on.
    pub fn choose<T>(&self, context: &Context, found: Vec<(String, Tags, T)>) -> Option<(String, Tags, T)> {
        let ranked = found.into_iter().filter_map(|each| match self {
            Self::Id(id) => (each.0 == *id).then_some((0, each)),
            Self::Marks(_) => Some((rank(context, &each.1)?, each)),
        });
        ranked.min_by_key(|(rank, (id, ..))| (*rank, id.clone())).map(|(_, each)| each)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::context;

    fn chosen(context: &Context, marks: &[&str]) -> Option<String> {
        let found = marks.iter().map(|mark| (mark.to_string(), [(OWNER_TAG.into(), mark.to_string())].into(), ()));
        Lookup::Marks(vec![]).choose(context, found.collect()).map(|(id, ..)| id)
    }

    #[test]
    fn our_own_mark_wins_and_a_deletion_sees_no_other() {
        let mut context = context("x");
        assert_eq!(chosen(&context, &["a/Kind/web/x", "here/Kind/web/x"]).unwrap(), "here/Kind/web/x");
        assert_eq!(chosen(&context, &["a/Kind/web/x", "here/Kind/web/y"]).unwrap(), "a/Kind/web/x");
        assert_eq!(chosen(&context, &["a/b/Kind/web/x"]), None);
        context.goal = Goal::Gone;
        assert_eq!(chosen(&context, &["a/Kind/web/x"]), None);
    }

    #[test]
    fn a_pinned_id_is_the_only_lookup() {
        let pinned = Context { pinned: true, ..context("vpc-1") };
        assert_eq!(lookups(&pinned), [Lookup::Id("vpc-1".into())]);
        assert_eq!(lookups(&context("vpc-1")).len(), 2);
    }
}
