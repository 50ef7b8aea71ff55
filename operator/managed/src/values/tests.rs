use windlass_crds::aws::eks::{cluster, node_group};
use windlass_crds::aws::load_balancer::LoadBalancer;
use windlass_crds::aws::rds::instance;
use windlass_crds::aws::route53::record;
use windlass_crds::aws::{event_rule, secret};
use windlass_crds::manifest::Managed;

use super::*;

fn from_map(to: &str) -> Value {
    json!({"to": to, "from": {"kind": "ConfigMap", "name": "settings", "key": "value"}})
}

fn from_secret(to: &str) -> Value {
    json!({"to": to, "from": {"kind": "Secret", "name": "db", "key": "word"}})
}

/// Fills each entry with `text`. Returns the filled `forProvider`, or the first error.
fn fill<K: Managed>(for_provider: Value, entries: &[Value], text: &str) -> Result<Value, String> {
    let (schema, spec) = (Schema::of_crd(&K::manifest()), json!({"forProvider": for_provider, "valuesFrom": entries}));
    let (entries, mut errors) = checked(schema.of_parameters(), K::REFERENCES, &spec);
    let filled =
        Filled::new(&spec, &entries, |it| it.convert(&json!(text)).map_err(|error| errors.push(error)).ok()?);
    errors.first().map_or(Ok(filled.for_provider), |error| Err(error.message.clone()))
}

#[track_caller]
fn assert_refused(result: Result<Value, String>, words: &str) {
    let message = result.unwrap_err();
    assert!(message.contains(words), "{message}");
}

#[test]
fn a_path_leads_through_objects_lists_and_keys_with_dots() {
    let paths =
        ["subnetIds[2]", "subnetIds[1]", "tags.a.b/c", "attributes[access_logs.s3.prefix]", "listeners[0].sslPolicy"];
    let filled =
        fill::<LoadBalancer>(json!({"subnetIds": ["a"], "listeners": [{"port": 1}]}), &paths.map(from_map), "x\n");
    let expected = json!({
        "subnetIds": ["a", "x", "x"],
        "tags": {"a.b/c": "x"},
        "attributes": {"access_logs.s3.prefix": "x"},
        "listeners": [{"port": 1, "sslPolicy": "x"}],
    });
    assert_eq!(filled.unwrap(), expected);
}

#[test]
fn a_wrong_path_is_refused_with_its_remedy() {
    for (to, words) in [
        ("subnetId", "The nearest known one is subnetIds"),
        ("subnetIds[1]", "The next one is 0"),
        ("listeners.443.sslPolicy", "by position"),
        ("vpcId.more", "no parts"),
        ("tags[a", "a ] is missing"),
        ("listeners[0].", "a name is missing"),
        ("", "a name is missing"),
    ] {
        assert_refused(fill::<LoadBalancer>(json!({}), &[from_map(to)], "x"), words);
    }
}

#[test]
fn text_gets_the_type_of_its_field() {
    let value = |to: &str, text| fill::<instance::Object>(json!({}), &[from_map(to)], text).map(|it| it[to].clone());
    assert_eq!(value("allocatedStorage", "20\n").unwrap(), 20);
    assert_eq!(value("multiAZ", "true").unwrap(), true);
    assert_eq!(value("engineVersion", "16").unwrap(), "16");
    assert_eq!(value("subnetIds", r#"["a", "b"]"#).unwrap(), json!(["a", "b"]));
    assert_refused(value("multiAZ", "yes"), "is not true or false");
    assert_refused(value("subnetIds", "a,b"), "is not a list");
    for empty in ["", " \n", "[]", "[\"\"]", "null"] {
        assert!(is_unresolved(&value("subnetIds", empty).unwrap().to_string()), "{empty}");
    }
}

#[test]
fn a_field_is_set_in_one_way_but_a_default_gives_way() {
    let rule = |for_provider, to: &[&str]| {
        fill::<event_rule::Object>(for_provider, &to.iter().map(|to| from_map(to)).collect_vec(), "bus")
    };
    assert_eq!(rule(json!({"eventBusName": "default"}), &["eventBusName"]).unwrap()["eventBusName"], "bus");
    assert_refused(rule(json!({"eventBusName": "other"}), &["eventBusName"]), "sets it too");
    assert_refused(rule(json!({"targets": [{"arnRef": {"name": "q"}}]}), &["targets[0].arn"]), "arnRef sets it too");
    assert_refused(rule(json!({}), &["tags.a", "tags[a]"]), "sets it too");
    assert_refused(rule(json!({}), &["tags.a", "tags"]), "filled already");
}

#[test]
fn a_secret_fills_only_a_secret_field_and_nothing_else_fills_one() {
    let (database, named) =
        (|entry| fill::<instance::Object>(json!({}), &[entry], "x"), json!({"name": "db", "key": "word"}));
    for to in ["password", "passwordSecretRef"] {
        assert_eq!(database(from_secret(to)).unwrap(), json!({"passwordSecretRef": named}));
        assert_refused(database(from_map(to)), "Fill it from a Secret");
    }
    for to in ["username", "tags.passwordSecretRef", "passwordSecretRef.name"] {
        assert_refused(database(from_secret(to)), "not a secret field");
    }
    let stored = fill::<secret::Object>(json!({}), &[from_secret("valueFrom")], "");
    assert_eq!(stored.unwrap()["valueFrom"]["secretRef"], named);
}

#[test]
fn a_protection_is_a_guard_however_its_service_spells_it() {
    for path in ["deleteProtection", "deletionProtected", "disableApiTermination", "emptyOnDelete"] {
        assert!(super::is_guard(path), "{path}");
    }
    assert!(!super::is_guard("dataProtectionPolicy") && !super::is_guard("tags.deleteProtection"));
}

#[test]
fn neither_a_path_nor_a_value_reaches_a_guard_or_names_an_object() {
    for to in ["region", "forceDestroy", "deletionProtection", "skipFinalSnapshot"] {
        assert_refused(fill::<instance::Object>(json!({}), &[from_map(to)], "true"), "has to show in the object");
    }
    for to in ["kmsKeyIdRef.name", "subnetIdSelector", "passwordSecretRef.name"] {
        assert_refused(fill::<instance::Object>(json!({}), &[from_map(to)], "x"), "names another object");
    }
    for (to, value, words) in [
        ("attributes", json!({"deletion_protection.enabled": "false"}), "has to show in the object"),
        ("listeners", json!([{"certificateArnRefs": [{"name": "a"}]}]), "names another object"),
        ("listeners[0]", json!({"defaultAuthenticate": {"oidc": {"clientSecretRef": {}}}}), "names another object"),
    ] {
        assert_refused(fill::<LoadBalancer>(json!({}), &[from_map(to)], &value.to_string()), words);
    }
}

/// Each path to a field outside lists, and to the first item of a list.
fn paths(schema: &Value, at: &str) -> Vec<String> {
    let fields = schema["properties"].as_object().into_iter().flatten();
    let inner = fields.flat_map(|(name, inner)| paths(inner, format!("{at}.{name}").trim_start_matches('.')));
    inner.chain((!at.is_empty()).then(|| at.into())).chain(schema.get("items").map(|_| format!("{at}[0]"))).collect()
}

fn assert_parses_with_any_unknown<K: Managed>(least: Value) {
    let (schema, mut tried) = (Schema::of_crd(&K::manifest()), 0);
    for to in paths(schema.of_parameters(), "") {
        let mut spec = json!({"forProvider": least, "valuesFrom": [from_map(&to)]});
        match to.split_once('.') {
            // The other fields of an optional object would be missing.
            Some((outer, _)) if least[outer].is_null() => continue,
            Some(_) => {}
            None => drop(spec["forProvider"].as_object_mut().unwrap().remove(to.trim_end_matches("[0]"))),
        }
        let (entries, mistakes) = checked(schema.of_parameters(), K::REFERENCES, &spec);
        if mistakes.is_empty() {
            let filled = Filled::new(&spec, &entries, |_| None);
            assert!(is_unresolved(&filled.without_guesses(&filled.for_provider).to_string()), "{to}");
            K::Parameters::deserialize(&filled.for_provider).map(drop).unwrap_or_else(|error| panic!("{to}: {error}"));
            tried += 1;
        }
    }
    assert!(tried > 5);
}

#[test]
fn a_spec_can_be_parsed_whichever_of_its_values_is_not_known() {
    assert_parses_with_any_unknown::<LoadBalancer>(json!({"region": "r"}));
    assert_parses_with_any_unknown::<instance::Object>(json!({"region": "r", "engine": "e", "instanceClass": "c"}));
    assert_parses_with_any_unknown::<record::Object>(json!({"zoneId": "z", "name": "n", "type": "A"}));
    assert_parses_with_any_unknown::<cluster::Object>(
        json!({"region": "r", "roleArn": "a", "vpcConfig": {"subnetIds": []}}),
    );
}

#[test]
fn only_an_object_with_entries_may_leave_out_what_is_required() {
    let schema = Schema::of_crd(&node_group::Object::manifest());
    let errors = |spec: Value| schema.errors(&json!({"metadata": {"name": "a"}, "spec": spec})).iter().join("; ");
    let lacking = json!({"region": "eu-west-1", "scalingConfig": {"minSize": 1}});
    assert_eq!(errors(json!({"forProvider": lacking, "valuesFrom": [from_map("clusterName")]})), "");
    assert_eq!(
        errors(json!({"forProvider": lacking})),
        "spec.forProvider.scalingConfig.maxSize: it is required. Add it"
    );
    let unlinked = json!({"region": "eu-west-1", "scalingConfig": {"minSize": 2, "maxSize": 1}});
    let found = errors(json!({"forProvider": unlinked}));
    assert!(found.contains("spec.forProvider: set exactly one of clusterName"), "{found}");
    assert!(found.contains("spec.forProvider.scalingConfig: "), "{found}");
    assert!(errors(json!({"forProvider": {}, "valuesFrom": [from_map("a")]})).contains("region: it is required"));
}

#[test]
fn a_value_that_may_be_secret_or_is_large_stays_out_of_the_status() {
    let schema = json!({"properties": {"userData": {"type": "string"}, "policy": {"type": "string"}, "any": {}}});
    let stored = |to: &str, value: Value| {
        let (entries, _) = checked(&schema, &[], &json!({"valuesFrom": [from_map(to)]}));
        entries[0].to_stored(&value)
    };
    assert_eq!(stored("policy", json!("x")).unwrap(), "\"x\"");
    assert_eq!(stored("policy", json!("x".repeat(9000))), None);
    assert_eq!(stored("userData", json!("x")), None);
    assert_eq!(stored("any", json!([{"password": "x"}])), None);
}
