//! Keeps the settings that a spec says nothing about, and refuses an edit that would lose one.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::{Value, json};
use windlass_contract::{Context, Error, Reason, Result};

use crate::resource::{Planner, Resource, Spec};
use crate::sdk::built;

/// `setting` is named as AWS's API names it.
pub fn refusal(field: &str, setting: impl std::fmt::Display) -> Error {
    let message = format!(
        "spec.forProvider.{field}: this change would lose {setting}, which Windlass has no field for. \
         Undo the change, or first remove that setting in AWS"
    );
    Error::terminal(Reason::UnmodelledSetting, message).with_field(field)
}

/// Settings inside something that is compared and written whole, each of which is managed only once it is declared.
/// Until then it is hidden from the comparison. When it leaves the spec, it is removed once.
pub struct OptIn {
    /// They pass through lists.
    pub paths: &'static [&'static str],
    /// Tells the items of a list apart. It follows the list's name in a setting's key, as in `disks.xvda.rate`.
    pub item_key: fn(&Value) -> String,
}

impl OptIn {
    /// What has been read, without the settings that are not managed.
    pub fn managed_part<R: Resource>(&self, have: &Spec<R>, spec: &Spec<R>, context: &Context) -> Result<Spec<R>> {
        let (declared, mut have) = (self.keys(spec), json!(have));
        self.retain(&mut have, &mut |key| context.manages(&key, declared.contains(&key)));
        built(serde_json::from_value(have))
    }

    /// Has the record list each setting while it is declared, and afterwards until it is gone.
    pub fn remember<R: Resource>(&self, planner: &mut Planner<R>) {
        let left_behind = &self.keys(&planner.state.have) & &planner.context.memory.managed;
        planner.plan.managed.extend(self.keys(&planner.state.want).into_iter().chain(left_behind));
    }

    /// The keys of the settings that have a value.
    pub fn keys(&self, spec: &impl Serialize) -> BTreeSet<String> {
        let mut keys = BTreeSet::new();
        self.retain(&mut json!(spec), &mut |key| keys.insert(key));
        keys
    }

    fn retain(&self, spec: &mut Value, keeps: &mut dyn FnMut(String) -> bool) {
        self.paths.iter().for_each(|path| self.retain_under(spec, "", path, keeps));
    }

    fn retain_under(&self, holder: &mut Value, at: &str, path: &str, keeps: &mut dyn FnMut(String) -> bool) {
        match (holder, path.split_once('.')) {
            (Value::Array(items), _) => {
                for item in items {
                    let at = format!("{at}{}.", (self.item_key)(item));
                    self.retain_under(item, &at, path, keeps);
                }
            }
            (Value::Object(fields), Some((step, rest))) => {
                if let Some(inner) = fields.get_mut(step) {
                    self.retain_under(inner, &format!("{at}{step}."), rest, keeps);
                }
            }
            (Value::Object(fields), None) => fields.retain(|name, _| name != path || keeps(format!("{at}{path}"))),
            _ => {}
        }
    }
}

/// For a setting of [`OptIn`]. `managed` holds the keys that the record lists.
pub fn overwrite<T>(managed: &BTreeSet<String>, key: &str, stored: &mut Option<T>, declared: Option<T>) {
    if declared.is_some() || managed.contains(key) {
        *stored = declared;
    }
}
