//! Which managed objects use which, by reference, by selector and by `dependsOn`.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use windlass_contract::references::Which;

use super::object::{Key, Object, Tie, Use};
use super::registry::KindId;
use super::store::Store;

impl Store {
    pub fn tied(&self, user: &Object, tie: &Tie) -> Vec<Arc<Object>> {
        self.select(tie.kind, &user.key.namespace, &tie.which)
    }

    /// Among the matches of a selector, objects that are being deleted give way to their replacements.
    pub fn select(&self, kind: KindId, namespace: &str, which: &Which) -> Vec<Arc<Object>> {
        let (labels, count) = match which {
            Which::Name(name) => return self.get(&Key::new(kind, namespace, name)).into_iter().collect(),
            Which::Labels { labels, count } => (labels, *count),
        };
        let mut matches = self.labelled(kind, namespace, labels);
        if matches.iter().filter(|object| !object.is_terminating()).count() == count {
            matches.retain(|object| !object.is_terminating());
        }
        matches
    }

    pub fn dependents(&self, used: &Key) -> Vec<Arc<Object>> {
        let mut users = self.users(&Use::Members { kind: used.kind, namespace: used.namespace.clone() });
        let selects = |user: &Object, tie: &Tie| {
            matches!(tie.which, Which::Labels { .. }) && self.tied(user, tie).iter().any(|object| object.key == *used)
        };
        users.retain(|user| user.ties.iter().any(|tie| selects(user, tie)));
        users.extend(self.users(&Use::Object(used.clone())));
        users.sort_by(|one, other| one.key.cmp(&other.key));
        users.dedup_by(|one, other| one.key == other.key);
        users
    }

    /// Every object that `from` leads to through the ties that `follow` admits, nearest first and `from`
    /// itself included, each with the way there.
    pub fn reachable(&self, from: &Arc<Object>, follow: impl Fn(&Tie) -> bool) -> Vec<(Arc<Object>, Vec<Key>)> {
        let (mut open, mut seen) = (VecDeque::from([(from.clone(), vec![])]), HashSet::from([from.key.clone()]));
        let mut reached = Vec::new();
        while let Some((object, mut path)) = open.pop_front() {
            path.push(object.key.clone());
            let next = object.ties.iter().filter(|tie| follow(tie)).flat_map(|tie| self.tied(&object, tie));
            open.extend(next.filter(|next| seen.insert(next.key.clone())).map(|next| (next, path.clone())));
            reached.push((object, path));
        }
        reached
    }

    /// The chain of ties from one object to another, both included, if there is one.
    pub fn path(&self, from: &Arc<Object>, to: &Key, follow: impl Fn(&Tie) -> bool) -> Option<Vec<Key>> {
        self.reachable(from, follow).into_iter().find(|(object, _)| object.key == *to).map(|(_, path)| path)
    }
}
