//! The two translations, from a manifest to a contribution.

use std::sync::Arc;

use k8s_openapi::api::core::v1::Service;
use k8s_openapi::api::networking::v1::Ingress;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};
use windlass_contract::SecretValue;

use super::certificates::Offer;
use super::contribution::{Contribution, Translation};
use super::environment::{Environment, OidcClient, TranslateError, Translated};
use super::services::Services;
use super::{ingress, service};

const ALB: &str = "alb.ingress.kubernetes.io/";
const NLB: &str = "service.beta.kubernetes.io/aws-load-balancer-";
const HTTPS_TOO: (&str, &str) = ("listen-ports", r#"[{"HTTP": 80}, {"HTTPS": 443}]"#);
const CERTIFICATE: (&str, &str) = ("certificate-arn", "arn:certificate");
const COGNITO: [(&str, &str); 2] = [
    ("auth-type", "cognito"),
    ("auth-idp-cognito", r#"{"UserPoolArn": "arn:pool", "userPoolClientID": "c", "userpooldomain": "d"}"#),
];

fn typed<T: serde::de::DeserializeOwned>(value: Value) -> T {
    serde_json::from_value(value).unwrap()
}

fn metadata(name: &str, prefix: &str, annotations: &[(&str, &str)]) -> Value {
    let annotations: Value = annotations.iter().map(|(key, value)| (format!("{prefix}{key}"), *value)).collect();
    json!({"namespace": "web", "name": name, "annotations": annotations})
}

fn web(annotations: &[(&str, &str)]) -> Service {
    let ports = json!([{"name": "http", "port": 80, "targetPort": 8080, "nodePort": 30080}]);
    typed(json!({"metadata": metadata("web", NLB, annotations), "spec": {"ports": ports}}))
}

struct OnlyWeb;

impl Services for OnlyWeb {
    fn service(&self, _: &str, name: &str) -> Option<Service> {
        (name == "web").then(|| web(&[]))
    }
}

fn env() -> Environment {
    let client = OidcClient { id: "id".into(), secret: SecretValue::new("secret") };
    Environment { oidc_clients: [(("web".into(), "oidc".into()), Ok(Arc::new(client)))].into(), ..Default::default() }
}

/// Each path is its type, its text and its backend. Any backend but `web` is an action.
fn ingress(annotations: &[(&str, &str)], paths: &[(&str, &str, &str)]) -> Translated<Translation> {
    let path = |&(type_, path, name): &(&str, &str, &str)| {
        let port = if name == "web" { "http" } else { "use-annotation" };
        json!({"pathType": type_, "path": path, "backend": {"service": {"name": name, "port": {"name": port}}}})
    };
    let spec = json!({"rules": [{"http": {"paths": paths.iter().map(path).collect::<Value>()}}]});
    let Ingress { metadata, spec, .. } = typed(json!({"metadata": metadata("shop", ALB, annotations), "spec": spec}));
    let (spec, params, env) = (&spec.unwrap(), &Default::default(), &env());
    ingress::translate(&ingress::Input {
        metadata: &metadata,
        spec,
        params,
        services: &OnlyWeb,
        env,
        offer: &|_, _| Offer::Usable,
    })
}

fn balancer(annotations: &[(&str, &str)]) -> Translated<Translation> {
    let Service { metadata, spec, .. } = web(annotations);
    service::translate(&metadata, &spec.unwrap(), &env())
}

/// Each rule of a port as its first path and what happens there.
fn rules(translation: &Translated<Translation>, port: i32) -> Vec<String> {
    let rules = translation.as_ref().unwrap().contribution.ports[&port].rules.iter().map(|rule| {
        let (path, action) = (&rule.match_.paths.as_ref().unwrap()[0], json!(rule.action));
        let sign_in = if rule.authenticate.is_some() { "sign in, " } else { "" };
        format!("{path}: {sign_in}{}", action.as_object().unwrap().keys().next().unwrap())
    });
    rules.collect()
}

fn refusal(translation: Translated<Translation>) -> String {
    match translation {
        Err(TranslateError::Failed(error)) => error.message,
        other => panic!("not refused: {other:?}"),
    }
}

#[test]
fn exact_paths_go_first_and_then_the_longest_prefix() {
    let paths = [("ImplementationSpecific", "/z*"), ("Prefix", "/"), ("Prefix", "/a/"), ("Exact", "/e")];
    let translation = ingress(&[], &paths.map(|(type_, path)| (type_, path, "web")));
    assert_eq!(rules(&translation, 80), ["/e: forward", "/a: forward", "/*: forward", "/z*: forward"]);
}

#[test]
fn the_older_redirect_hides_the_paths_on_http_and_vanishes_on_https() {
    let action =
        r#"{"Type": "redirect", "RedirectConfig": {"Protocol": "HTTPS", "Port": "443", "StatusCode": "HTTP_301"}}"#;
    let paths = [("Prefix", "/", "ssl-redirect"), ("ImplementationSpecific", "/app", "web")];
    let translation = ingress(&[HTTPS_TOO, CERTIFICATE, ("actions.ssl-redirect", action)], &paths);
    assert_eq!([rules(&translation, 80), rules(&translation, 443)], [["/*: redirect"], ["/app: forward"]]);
}

#[test]
fn a_rule_that_signs_users_in_never_forwards_on_http() {
    let paths = [("Exact", "/app", "web")];
    let translation = ingress(&[&COGNITO[..], &[HTTPS_TOO, CERTIFICATE]].concat(), &paths);
    assert_eq!([rules(&translation, 80), rules(&translation, 443)], [["/app: redirect"], ["/app: sign in, forward"]]);
    assert!(refusal(ingress(&COGNITO, &paths)).contains("needs HTTPS"));
}

#[test]
fn only_an_unsupported_check_refuses_and_the_rest_warn() {
    for name in ["mutual-auth", "jwt-validations", "waf-acl-id", "inbound-cidr", "Auth-Type"] {
        assert!(refusal(ingress(&[(name, "x")], &[])).contains(name));
    }
    let harmless = [("create-acm-cert", "true"), ("waf-acl-id", "none")];
    assert_eq!(ingress(&harmless, &[]).unwrap().notes.len(), 2);
    assert_eq!(balancer(&[("extra-security-groups", "sg-1")]).unwrap().notes.len(), 1);
}

const JWT: (&str, &str) = ("jwt-validation", r#"{"issuer": "id", "jwksEndpoint": "https://id.example.com/keys"}"#);

#[test]
fn a_token_check_is_never_skipped() {
    let paths = [("Exact", "/app", "web")];
    let translation = ingress(&[JWT, HTTPS_TOO, CERTIFICATE], &paths);
    assert_eq!([rules(&translation, 80), rules(&translation, 443)], [["/app: redirect"], ["/app: sign in, forward"]]);
    assert!(refusal(ingress(&[JWT], &paths)).contains("jwt-validation needs HTTPS"));
    assert!(refusal(ingress(&[&COGNITO[..], &[JWT, CERTIFICATE]].concat(), &paths)).contains("Keep one"));
    let misspelt = JWT.1.replace('}', r#", "aditionalClaims": []}"#);
    assert!(refusal(ingress(&[(JWT.0, &misspelt), CERTIFICATE], &paths)).contains("aditionalClaims"));
    let unstated = |annotation| ingress(&[annotation], &paths).unwrap().without_jwt.len();
    assert_eq!([("auth-type", "none"), (JWT.0, ""), (JWT.0, "none")].map(unstated), [1, 1, 0]);
}

#[test]
fn mutual_tls_reaches_its_port_or_refuses_the_ingress() {
    let with =
        |entry: &str| ingress(&[HTTPS_TOO, CERTIFICATE, ("mutual-authentication", &format!("[{{{entry}}}]"))], &[]);
    let whole = r#""port": 443, "mode": "verify", "trustStore": "off", "advertiseTrustStoreCaNames": "on""#;
    let values = with(whole).unwrap().contribution.ports[&443].settings.mutual_authentication.clone().unwrap();
    let expected = json!({"mode": "verify", "trustStoreName": "off", "advertiseTrustStoreCaNames": true});
    assert_eq!(json!(super::mutual_tls::from_values(&values)), expected);
    assert!(with(r#""port": 8443, "mode": "off""#).is_ok());
    for (entry, words) in [
        (r#""port": 80, "mode": "passthrough""#, "no HTTPS port 80"),
        (r#""port": 443, "mode": "verify""#, "trustStore must be given"),
        (r#""port": 443, "mode": "passthrough", "trustStore": "t""#, "verifies nothing"),
        (r#""mode": "passthrough""#, "port must be given"),
    ] {
        assert!(refusal(with(entry)).contains(words), "{entry}");
    }
}

#[test]
fn a_transform_goes_with_each_part_of_a_rule_that_forwards() {
    let rewrite = r#"[{"type": "url-rewrite", "urlRewriteConfig": {"rewrites": [{"regex": "^/a", "replace": ""}]}}]"#;
    let methods = r#"[{"field": "http-request-method", "httpRequestMethodConfig": {"values": ["A", "B", "C", "D"]}}]"#;
    let annotations = [("transforms.web", rewrite), ("transforms.wbe", rewrite), ("conditions.web", methods)];
    let given = [&annotations[..], &[JWT, HTTPS_TOO, CERTIFICATE]].concat();
    let Translation { contribution, notes, .. } = ingress(&given, &[("Prefix", "/a", "web")]).unwrap();
    let rewritten = |port| contribution.ports[&port].rules.iter().map(|it| it.transforms.is_some()).collect::<Vec<_>>();
    assert_eq!([rewritten(80), rewritten(443)], [[false; 2], [true; 2]]);
    assert!(matches!(&notes[..], [only] if only.event.message.contains("transforms.wbe")));
}

#[test]
fn what_a_tls_listener_cannot_have_is_reported_and_left_out() {
    let idle = "tcp.idle_timeout.seconds=400";
    let given = [("minimum-load-balancer-capacity", "CapacityUnits=3000"), ("listener-attributes.TCP-80", idle)];
    let outcome = |annotations: &[(&str, &str)]| {
        let Translation { contribution: it, notes, .. } = balancer(annotations).unwrap();
        (it.settings.minimum_load_balancer_capacity, it.ports[&80].settings.listener_attributes.is_some(), notes.len())
    };
    assert_eq!(outcome(&given), (Some(3000), true, 0));
    assert_eq!(outcome(&[given[0], given[1], ("ssl-cert", "arn:certificate")]), (None, false, 2));
    assert!(refusal(balancer(&[(given[0].0, "3000")])).contains("CapacityUnits=1000"));
}

#[test]
fn an_empty_annotation_does_not_hide_the_one_that_it_outranks() {
    let [own, other] = ["oidc", ""].map(|value| typed(metadata("web", ALB, &[("auth-type", value)])));
    assert_eq!(super::annotations::Annotations::new(&[ALB], &own).under(&other).text("auth-type"), Some("oidc"));
}

#[test]
fn a_target_groups_name_is_fixed_for_good_and_follows_only_what_aws_cannot_change() {
    let name = |annotations| {
        let backends = ingress(annotations, &[("Exact", "/", "web")]).unwrap().contribution.backends;
        backends.into_keys().next().unwrap()
    };
    assert_eq!([name(&[]), name(&[("healthcheck-path", "/up")])], ["web-5b035d41d5"; 2]);
    assert_ne!(name(&[("backend-protocol", "HTTPS")]), name(&[]));
}

#[test]
fn a_stored_contribution_keeps_its_form() {
    let stored = json!({"order": 1, "settings": {"scheme": "internal", "tags": {}, "load-balancer-attributes": {}},
        "ports": {"80": {"settings": {"protocol": "HTTP", "inbound-cidrs": ["10.0.0.0/8"]}, "certificates": [], "rules": []}},
        "backends": {}});
    let annotations = [("group.order", "1"), ("scheme", "internal"), ("inbound-cidrs", "10.1.2.3/8")];
    assert_eq!(json!(ingress(&annotations, &[]).unwrap().contribution), stored);
}

#[test]
fn a_stored_record_keeps_its_field_names() {
    let member = json!({"marker": "m", "good": {"backends": {"b": {"original-key": "k"}}}});
    let record: super::stack_record::Record = typed(json!({"inheritance": {"name": "n"}, "members": {"a": member}}));
    let member = &record.members["a"];
    assert_eq!([&member.class_fields, &member.good.as_ref().unwrap().backends["b"].lbc_key], ["m", "k"]);
    assert_eq!(record.adoption.unwrap().name, "n");
}

/// JSON in which the keys and words that the parsers look for are likely.
fn json_texts() -> impl Strategy<Value = String> {
    const WORDS: &str = "type forward redirect fixed-response forwardConfig targetGroups serviceName servicePort \
        weight web http targetGroupARN redirectConfig fixedResponseConfig statusCode HTTP_301 port HTTP HTTPS field \
        host-header hostHeaderConfig query-string queryStringConfig source-ip sourceIPConfig values value \
        regexValues secretName oidc mode verify off trustStore issuer jwksEndpoint additionalClaims url-rewrite \
        urlRewriteConfig rewrites regex replace";
    let word = || select(WORDS.split_whitespace().map(String::from).collect::<Vec<_>>());
    let leaf =
        prop_oneof![word().prop_map(Value::from), (-1..70_000).prop_map(Value::from), ".{0,3}".prop_map(Value::from)];
    let tree = leaf.prop_recursive(4, 24, 4, move |inner| {
        let list = prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from);
        prop_oneof![list, prop::collection::btree_map(word(), inner, 0..4).prop_map(Value::from_iter)]
    });
    tree.prop_map(|value| value.to_string())
}

fn annotations(names: &'static [&str]) -> impl Strategy<Value = Vec<(String, String)>> {
    let name = select(names).prop_map(|name| if name.ends_with('.') { format!("{name}act") } else { name.into() });
    prop::collection::vec((name, prop_oneof![json_texts(), r"[a-c0-9=,\\ ./:é]{0,12}", ".{0,8}"]), 0..3)
}

fn assert_storable_or_explained(translation: Translated<Translation>) {
    match translation {
        Ok(Translation { contribution, .. }) => assert_eq!(typed::<Contribution>(json!(contribution)), contribution),
        Err(TranslateError::Failed(error)) => assert!(error.message.len() > 20, "{}", error.message),
        Err(TranslateError::NeedsLookup(_)) => {}
    }
}

fn borrowed(pairs: &[(String, String)]) -> Vec<(&str, &str)> {
    pairs.iter().map(|(key, value)| (key.as_str(), value.as_str())).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_ingress_is_translated_or_refused(given in annotations(ingress::SUPPORTED), path in ".{0,6}") {
        let paths = [("Prefix", "/", "act"), ("ImplementationSpecific", &path, "web")];
        assert_storable_or_explained(ingress(&borrowed(&given), &paths));
    }

    #[test]
    fn any_service_is_translated_or_refused(given in annotations(service::SUPPORTED)) {
        assert_storable_or_explained(balancer(&borrowed(&given)));
    }
}
