//! The guards: the settings that decide what may be destroyed, and who may do what. It does no I/O.
//!
//! Most of them are not sent to the cloud, so no kind's plan shows an edit of one.

use serde_json::Value;
use windlass_contract::{Difference, diff};
use windlass_managed::dry_run::Edit;

use self::Effect::{Destroys, Widens};
use super::labels::Selector;

const ANNOTATIONS: &str = "metadata.annotations.";
const DELETES: Effect = Destroys("deleting the object can now delete its resource");
const DELETES_DATA: Effect = Destroys("deleting the object can now destroy the data in its resource");
const ADOPTS: Effect = Destroys("it can now take over a resource that it did not create, and change or delete it");
const MORE_NAMESPACES: Effect = Widens("more namespaces can use it");
const OTHER_CREDENTIALS: Effect = Widens("objects act with other credentials, which may have more rights");

pub struct Guard {
    field: &'static str,
    /// Whether the guard protects less with the second value than with the first. An absent value is null.
    is_lifted: fn(&Value, &Value) -> bool,
    effect: Effect,
}

#[derive(Clone, Copy)]
enum Effect {
    Destroys(&'static str),
    Widens(&'static str),
}

const fn guard(field: &'static str, is_lifted: fn(&Value, &Value) -> bool, effect: Effect) -> Guard {
    Guard { field, is_lifted, effect }
}

/// Only the objects that have conditions can be paused.
pub const PAUSE: &[Guard] = &[guard(
    "metadata.annotations.crossplane.io/paused",
    |old, new| old == "true" && new != "true",
    Destroys("the pause ends, so Windlass writes again and undoes what was changed by hand"),
)];

/// The guards of a resource, which its object's successor has to keep up too.
pub const RESOURCE: &[Guard] = &[
    guard("spec.deletionPolicy", |old, new| old == "Orphan" && new != "Orphan", DELETES),
    guard("spec.managementPolicies", gains_writes, Destroys("Windlass can now write what it had to leave alone")),
    guard("spec.forProvider.forceDestroy", turns_on, DELETES_DATA),
    guard(
        "spec.forProvider.deletionWindowDays",
        |old, new| new.as_u64().unwrap_or(30) < old.as_u64().unwrap_or(30),
        Destroys("there is now less time to cancel the deletion of the key"),
    ),
    guard(
        "spec.forProvider.recoveryWindowDays",
        |old, new| new.as_u64().unwrap_or(30) < old.as_u64().unwrap_or(30),
        Destroys("there is now less time to restore the secret after its deletion"),
    ),
    guard(
        "spec.forProvider.blockPublicPolicy",
        |old, new| old != false && new == false,
        Widens("AWS now accepts a policy that makes the secret public"),
    ),
    // An explicit false counts as forceDestroy. Leaving the field out lifts nothing.
    guard("spec.forProvider.deletionProtection", |old, new| old != false && new == false, DELETES_DATA),
    guard(
        "spec.forProvider.preserveOnDelete",
        turns_off,
        Destroys("deleting the object now removes the software from the cluster"),
    ),
    guard(
        "spec.forProvider.skipFinalSnapshot",
        turns_on,
        Destroys("deleting the database now takes no final snapshot"),
    ),
    guard(
        "spec.forProvider.deleteAutomatedBackups",
        turns_on,
        Destroys("deleting the database now deletes its automated backups too"),
    ),
    guard(
        "spec.forProvider.allowMajorVersionUpgrade",
        turns_on,
        Destroys("an edit of engineVersion can now start a major upgrade, which cannot be undone"),
    ),
    guard("spec.forProvider.forceUpdate", turns_on, Destroys("an update can now evict pods despite their budgets")),
    guard(
        "spec.forProvider.resolveConflictsOnUpdate",
        |old, new| old != "OVERWRITE" && new == "OVERWRITE",
        Destroys("an update now overwrites what was changed inside the cluster"),
    ),
    guard(
        "spec.forProvider.instanceRefresh.scaleInProtectedInstances",
        |old, new| old != "Refresh" && new == "Refresh",
        Destroys("a refresh now replaces protected instances too"),
    ),
    guard(
        "spec.forProvider.blockDeviceMappings",
        gives_up_volume,
        Destroys("a volume that was kept is now deleted with its instance"),
    ),
];

/// The guards that the networking controllers copy from an Ingress or a Service to its generated objects.
pub const NETWORKING: &[Guard] = &[
    // Any other word counts as Orphan, and removing the annotation lifts nothing.
    guard(
        "metadata.annotations.windlass.dev/deletion-policy",
        |old, new| !old.is_null() && old != "Delete" && new == "Delete",
        DELETES,
    ),
    guard(
        "spec.multiClusterTargetGroup",
        turns_off,
        Destroys("the targets that others have registered are now deregistered"),
    ),
];

pub const ADOPTION: &[Guard] = &[
    guard("spec.adoptionPolicy", |old, new| old != "IfUnowned" && new == "IfUnowned", ADOPTS),
    guard("metadata.annotations.windlass.dev/adopt-from", |old, new| !new.is_null() && old != new, ADOPTS),
    guard(
        "metadata.annotations.windlass.dev/allow-adoption-by",
        |old, new| old != "nobody" && new == "nobody",
        Destroys("its resource can now be deleted although an object of another namespace names it"),
    ),
];

/// For a new object whose resource exists. Until now, no deletion of this object could delete that resource.
pub const EXISTING: &[Guard] = &[guard("spec.deletionPolicy", |old, new| old.is_null() && new == "Delete", DELETES)];

/// What an object grants to other namespaces. A new object widens access with these too.
pub const GRANTS: &[Guard] = &[
    guard("spec.shareWith", shares_more, Widens("more namespaces or kinds can refer to it, and write into it")),
    guard("metadata.annotations.windlass.dev/allow-from-namespaces", lists_more, MORE_NAMESPACES),
    guard(
        "metadata.annotations.windlass.dev/allow-adoption-by",
        |old, new| !new.is_null() && new != "nobody" && old != new,
        Widens("an object of another namespace can take its resource over"),
    ),
];

/// The guards of an IngressClass and of its parameters.
pub const CLASS: &[Guard] = &[
    guard("spec.namespaceSelector", selects_more, MORE_NAMESPACES),
    guard("spec.parameters", is_replaced, Widens("the limits in its former parameters no longer apply")),
];

/// The limits of a ProviderConfig.
pub const CONFIG: &[Guard] = &[
    guard("spec.allow.deletion", stops_forbidding, Destroys("deleting an object can now delete its resource")),
    guard("spec.allow.namespaces", selects_more, MORE_NAMESPACES),
    guard("spec.allow.kinds", allows_more_kinds, Widens("more kinds can use it")),
    guard("spec.allow.regions", allows_more, Widens("objects can use more regions")),
    guard("spec.allow.adoption", turns_on, Widens("objects can take over resources that they did not create")),
    guard(
        "spec.allow.adoptionFromOtherNamespaces",
        turns_on,
        Widens("objects can take over resources that other namespaces have left behind"),
    ),
    guard(
        "spec.allow.namePrefix",
        |old, new| !new.as_str().unwrap_or_default().starts_with(old.as_str().unwrap_or_default()),
        Widens("objects can take names outside the former prefix"),
    ),
    guard("spec.allow.permissionsBoundary", is_replaced, Widens("roles are no longer held to the former boundary")),
    guard(
        "spec.allow.unmanagedParents",
        stops_forbidding,
        Widens("objects can write into, and pass on, resources that no object owns"),
    ),
    guard(
        "spec.enforcedTags",
        |old, new| old.as_object().into_iter().flatten().any(|(key, value)| new[key] != *value),
        Widens("a tag that policies may rely on is no longer enforced with its former value"),
    ),
    guard("spec.accountId", is_replaced, Widens("credentials for another account are accepted")),
    guard("spec.credentials", is_replaced, OTHER_CREDENTIALS),
    guard("spec.assumeRoleChain", |old, new| old != new, OTHER_CREDENTIALS),
    guard(
        "spec.ignoreTags",
        |old, new| ["keys", "keyPrefixes"].into_iter().any(|list| has_more(&old[list], &new[list])),
        Destroys("Windlass now removes tags that other tools have set"),
    ),
];

/// Adds the edits that lift or tighten a guard, unless `edits` has them, and marks those that lift one.
pub fn compare(guards: &[Guard], before: &Value, after: &Value, edits: &mut Vec<Edit>) {
    for Guard { field, is_lifted, effect } in guards {
        let [old, new] = [before, after].map(|object| value_of(object, field));
        let (lifts, tightens) = (is_lifted(old, new), is_lifted(new, old));
        // A kind's plan names its fields from `forProvider` on.
        let field = field.trim_start_matches("spec.forProvider.");
        if (lifts || tightens) && !edits.iter().any(|edit| edit.touches(field)) {
            edits.extend(unmarked(diff::between(field, old, new)));
        }
        edits.iter_mut().filter(|edit| lifts && edit.touches(field)).for_each(|edit| effect.mark(edit));
    }
}

pub fn unmarked(differences: Vec<Difference>) -> impl Iterator<Item = Edit> {
    differences.into_iter().map(|difference| Edit { is_destructive: false, ..Edit::new(difference) })
}

/// Marks an edit that weakens a protection in the cloud, whether a manifest, an annotation or a repair asks for it.
pub fn mark_protection(edit: &mut Edit) {
    let Difference { field, actual: Some(actual), desired } = &edit.difference else { return };
    let number = |text: &str| text.parse::<u32>().ok();
    let is_lifted = match field.as_str() {
        "deletionProtection" | "attributes.deletion_protection.enabled" | "protectFromScaleIn" => actual == "true",
        "objectLockRetention.mode" => actual == "COMPLIANCE",
        "objectLockRetention.days" | "objectLockRetention.years" => {
            desired.as_deref().and_then(number) < number(actual)
        }
        _ => false,
    };
    if is_lifted && !edit.is_refused {
        Destroys("it weakens a protection against deletion").mark(edit);
    }
}

impl Effect {
    fn mark(self, edit: &mut Edit) {
        match self {
            Destroys(harm) => (edit.is_destructive, edit.harm) = (true, edit.harm.or(Some(harm))),
            Widens(warning) => edit.widen(Some(warning)),
        }
    }
}

/// An empty annotation counts as none.
fn value_of<'a>(object: &'a Value, field: &str) -> &'a Value {
    let value = match field.strip_prefix(ANNOTATIONS) {
        Some(key) => &object["metadata"]["annotations"][key],
        None => field.split('.').fold(object, |value, step| &value[step]),
    };
    if value == "" { &Value::Null } else { value }
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map(Vec::as_slice).unwrap_or_default()
}

fn has_more(one: &Value, other: &Value) -> bool {
    items(one).iter().any(|item| !items(other).contains(item))
}

fn turns_on(old: &Value, new: &Value) -> bool {
    old != true && new == true
}

fn turns_off(old: &Value, new: &Value) -> bool {
    turns_on(new, old)
}

fn stops_forbidding(old: &Value, new: &Value) -> bool {
    old == false && new != false
}

fn is_replaced(old: &Value, new: &Value) -> bool {
    !old.is_null() && old != new
}

/// For a list that allows everything while it is absent.
fn allows_more(old: &Value, new: &Value) -> bool {
    !old.is_null() && (new.is_null() || has_more(new, old))
}

/// A ProviderConfig without the list does not allow every generated kind.
fn allows_more_kinds(old: &Value, new: &Value) -> bool {
    let is_generated = |kind: &Value| kind.as_str().is_some_and(|kind| kind.contains('.'));
    allows_more(old, new) || (old.is_null() && items(new).iter().any(is_generated))
}

fn selects_more(old: &Value, new: &Value) -> bool {
    !Selector::of(new).is_within(&Selector::of(old))
}

/// Whether these management policies include the action.
pub fn permits(policies: &Value, action: &str) -> bool {
    policies.is_null() || items(policies).iter().any(|it| it == action || it == "*")
}

fn gains_writes(old: &Value, new: &Value) -> bool {
    ["Create", "Update", "Delete"].into_iter().any(|action| permits(new, action) && !permits(old, action))
}

fn gives_up_volume(old: &Value, new: &Value) -> bool {
    let is_kept = |device: &Value| device["ebs"]["deleteOnTermination"] == false;
    let was_kept = |name: &Value| items(old).iter().any(|device| device["deviceName"] == *name && is_kept(device));
    items(new).iter().any(|device| !is_kept(device) && was_kept(&device["deviceName"]))
}

/// For names with commas between them, or `*`.
fn lists_more(old: &Value, new: &Value) -> bool {
    let [old, new]: [Vec<&str>; 2] = [old, new]
        .map(|list| list.as_str().unwrap_or_default().split(',').map(str::trim).filter(|it| !it.is_empty()).collect());
    !old.contains(&"*") && new.iter().any(|name| !old.contains(name))
}

fn shares_more(old: &Value, new: &Value) -> bool {
    items(new).iter().any(|share| {
        let earlier = items(old).iter().filter(|it| !selects_more(&it["namespaces"], &share["namespaces"]));
        let kinds: Vec<&Value> = earlier.map(|it| &it["kinds"]).collect();
        let is_new = |kind: &Value| !kinds.iter().any(|listed| items(listed).contains(kind));
        !kinds.iter().any(|listed| listed.is_null())
            && (share["kinds"].is_null() || items(&share["kinds"]).iter().any(is_new))
    })
}

#[cfg(test)]
mod tests;
