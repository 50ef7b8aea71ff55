use serde_json::json;
use windlass_crds::config::Allow;

use super::*;

const ALL: [&[Guard]; 8] = [PAUSE, RESOURCE, NETWORKING, ADOPTION, EXISTING, GRANTS, CLASS, CONFIG];

/// A field, its value before and after, and what the plan makes of that: `-` is no edit, and `shown` has no mark.
const CASES: &str = r#"
    metadata.annotations.crossplane.io/paused | "true" | null | destructive
    metadata.annotations.crossplane.io/paused | "" | "true" | shown
    metadata.annotations.crossplane.io/paused | "false" | null | -
    spec.deletionPolicy | "Orphan" | "Delete" | destructive
    spec.deletionPolicy | "Delete" | "Orphan" | shown
    spec.deletionPolicy | null | "Delete" | destructive
    spec.managementPolicies | ["Observe", "Create", "Update"] | ["*"] | destructive
    spec.managementPolicies | [] | ["Observe", "Update"] | destructive
    spec.managementPolicies | ["*"] | ["Observe"] | shown
    spec.managementPolicies | ["*"] | ["Observe", "Create", "Update", "Delete"] | -
    spec.forProvider.forceDestroy | null | true | destructive
    spec.forProvider.forceDestroy | null | false | -
    spec.forProvider.recoveryWindowDays | null | 0 | destructive
    spec.forProvider.recoveryWindowDays | 7 | null | shown
    spec.forProvider.blockPublicPolicy | null | false | widens
    spec.forProvider.blockPublicPolicy | false | null | shown
    spec.forProvider.deletionWindowDays | null | 7 | destructive
    spec.forProvider.deletionWindowDays | 7 | null | shown
    spec.forProvider.deletionProtection | null | false | destructive
    spec.forProvider.deletionProtection | true | null | -
    spec.forProvider.preserveOnDelete | true | null | destructive
    spec.forProvider.skipFinalSnapshot | null | true | destructive
    spec.forProvider.deleteAutomatedBackups | false | true | destructive
    spec.forProvider.allowMajorVersionUpgrade | null | true | destructive
    spec.forProvider.allowMajorVersionUpgrade | true | null | shown
    spec.forProvider.forceUpdate | false | true | destructive
    spec.forProvider.resolveConflictsOnUpdate | "PRESERVE" | "OVERWRITE" | destructive
    spec.forProvider.instanceRefresh.scaleInProtectedInstances | null | "Refresh" | destructive
    spec.forProvider.blockDeviceMappings | [{"deviceName": "a", "ebs": {"deleteOnTermination": false}}] | [{"deviceName": "a"}] | destructive
    spec.forProvider.blockDeviceMappings | null | [{"deviceName": "a"}] | -
    metadata.annotations.windlass.dev/deletion-policy | "Orphan" | "Delete" | destructive
    metadata.annotations.windlass.dev/deletion-policy | "Orphan" | null | -
    spec.multiClusterTargetGroup | true | false | destructive
    spec.adoptionPolicy | "Never" | "IfUnowned" | destructive
    metadata.annotations.windlass.dev/adopt-from | null | "x/Bucket/a/b" | destructive
    metadata.annotations.windlass.dev/allow-adoption-by | null | "nobody" | destructive
    metadata.annotations.windlass.dev/allow-adoption-by | "nobody" | "Bucket/a/b" | widens
    metadata.annotations.windlass.dev/allow-from-namespaces | "a" | "a, b" | widens
    metadata.annotations.windlass.dev/allow-from-namespaces | "*" | "a" | shown
    metadata.annotations.windlass.dev/allow-from-namespaces | "a,b" | "b, a" | -
    spec.shareWith | null | [{"namespaces": {}, "kinds": ["Record"]}] | widens
    spec.shareWith | [{"namespaces": {}, "kinds": ["A"]}] | [{"namespaces": {}, "kinds": ["A", "B"]}] | widens
    spec.shareWith | [{"namespaces": {}, "kinds": ["A"]}] | [{"namespaces": {}}] | widens
    spec.shareWith | [{"namespaces": {"matchLabels": {"a": "1"}}}] | [{"namespaces": {"matchLabels": {"a": "2"}}}] | widens
    spec.shareWith | [{"namespaces": {}}] | [{"namespaces": {"matchLabels": {"a": "1"}}, "kinds": ["A"]}] | shown
    spec.shareWith | [{"namespaces": {}, "kinds": ["A"]}, {"namespaces": {}, "kinds": ["B"]}] | [{"namespaces": {}, "kinds": ["B", "A"]}] | -
    spec.namespaceSelector | {"matchLabels": {"a": "1"}} | null | widens
    spec.parameters | {"name": "a"} | {"name": "b"} | widens
    spec.allow.deletion | false | null | destructive
    spec.allow.namespaces | {"matchLabels": {"a": "1", "b": "2"}} | {"matchLabels": {"a": "1"}} | widens
    spec.allow.namespaces | null | {"matchLabels": {"a": "1"}} | shown
    spec.allow.kinds | ["Bucket"] | null | widens
    spec.allow.kinds | null | ["*", "Stack.cloudformation"] | widens
    spec.allow.regions | ["a"] | ["b"] | widens
    spec.allow.regions | ["a", "b"] | ["b"] | shown
    spec.allow.adoption | null | true | widens
    spec.allow.adoptionFromOtherNamespaces | false | true | widens
    spec.allow.namePrefix | "team-a-" | "team-" | widens
    spec.allow.namePrefix | "team-" | "team-a-" | shown
    spec.allow.permissionsBoundary | "a" | "b" | widens
    spec.allow.permissionsBoundary | null | "b" | shown
    spec.allow.unmanagedParents | false | null | widens
    spec.enforcedTags | {"a": "1", "b": "2"} | {"a": "1"} | widens
    spec.enforcedTags | {"a": "1"} | {"a": "1", "b": "2"} | shown
    spec.accountId | "1" | null | widens
    spec.credentials | {"source": "Secret"} | {"source": "IRSA"} | widens
    spec.assumeRoleChain | [{"roleARN": "a"}] | null | widens
    spec.ignoreTags | {"keys": ["a"]} | null | destructive
"#;

fn verdict(edits: &[Edit]) -> &'static str {
    match (edits.iter().any(|it| it.is_destructive), edits.iter().any(|it| it.widens_access.is_some())) {
        _ if edits.is_empty() => "-",
        (true, true) => "both",
        (true, false) => "destructive",
        (false, true) => "widens",
        (false, false) => "shown",
    }
}

fn object(field: &str, value: &str) -> Value {
    let value: Value = serde_json::from_str(value).unwrap();
    match field.strip_prefix(ANNOTATIONS) {
        Some(key) => json!({"metadata": {"annotations": {key: value}}}),
        None => field.rsplit('.').fold(value, |inner, step| json!({step: inner})),
    }
}

#[test]
fn an_edit_that_lifts_a_guard_is_marked_and_one_that_tightens_it_is_shown() {
    for case in CASES.trim().lines() {
        let [field, old, new, expected] = case.trim().split(" | ").collect::<Vec<_>>()[..] else { panic!("{case}") };
        let mut edits = vec![];
        ALL.iter().for_each(|guards| compare(guards, &object(field, old), &object(field, new), &mut edits));
        assert_eq!(verdict(&edits), expected, "{case}");
    }
    for guard in ALL.into_iter().flatten() {
        assert!(CASES.contains(&format!("{} |", guard.field)), "{} has no case", guard.field);
    }
}

#[test]
fn values_from_cannot_change_a_guard_unseen() {
    for field in RESOURCE.iter().filter_map(|guard| guard.field.strip_prefix("spec.forProvider.")) {
        let field = field.replace("blockDeviceMappings", "blockDeviceMappings.ebs.deleteOnTermination");
        assert!(windlass_managed::values::is_guard(&field), "{field}");
    }
}

#[test]
fn every_limit_of_a_provider_config_has_a_guard() {
    let schema = schemars::schema_for!(Allow).to_value();
    for limit in schema["properties"].as_object().unwrap().keys() {
        assert!(CONFIG.iter().any(|guard| guard.field == format!("spec.allow.{limit}")), "{limit}");
    }
}

#[test]
fn a_protection_in_the_cloud_is_marked_only_when_it_gets_weaker() {
    let marked = |field: &str, actual, desired| {
        let mut edits: Vec<_> = unmarked(diff::one(field, Some(actual), Some(desired))).collect();
        edits.iter_mut().for_each(mark_protection);
        edits[0].is_destructive
    };
    for (field, strong, weak) in [
        ("attributes.deletion_protection.enabled", "true", "false"),
        ("protectFromScaleIn", "true", "false"),
        ("objectLockRetention.mode", "COMPLIANCE", "GOVERNANCE"),
        ("objectLockRetention.days", "100", "99"),
    ] {
        assert_eq!((marked(field, strong, weak), marked(field, weak, strong)), (true, false), "{field}");
    }
}
