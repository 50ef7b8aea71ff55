//! A load balancer's listeners, with their certificates and rules.

use serde_json::{Value, json};

use super::acm::CERTIFICATE;
use super::actions::{actions, conditions};
use crate::convert::fields::Fields;

/// The keys of a listener's attributes. Terraform's field for each is the key in camel case.
const OF_TCP: [&str; 1] = ["tcp.idle_timeout.seconds"];
const OF_HTTP: [&str; 19] = [
    "routing.http.request.x_amzn_mtls_clientcert.header_name",
    "routing.http.request.x_amzn_mtls_clientcert_issuer.header_name",
    "routing.http.request.x_amzn_mtls_clientcert_leaf.header_name",
    "routing.http.request.x_amzn_mtls_clientcert_serial_number.header_name",
    "routing.http.request.x_amzn_mtls_clientcert_subject.header_name",
    "routing.http.request.x_amzn_mtls_clientcert_validity.header_name",
    "routing.http.request.x_amzn_tls_cipher_suite.header_name",
    "routing.http.request.x_amzn_tls_version.header_name",
    "routing.http.response.access_control_allow_credentials.header_value",
    "routing.http.response.access_control_allow_headers.header_value",
    "routing.http.response.access_control_allow_methods.header_value",
    "routing.http.response.access_control_allow_origin.header_value",
    "routing.http.response.access_control_expose_headers.header_value",
    "routing.http.response.access_control_max_age.header_value",
    "routing.http.response.content_security_policy.header_value",
    "routing.http.response.server.enabled",
    "routing.http.response.strict_transport_security.header_value",
    "routing.http.response.x_content_type_options.header_value",
    "routing.http.response.x_frame_options.header_value",
];

pub fn listener(listener: &mut Fields) {
    let certificate = |fields: &mut Fields| {
        let link = fields.resolve("certificateArn", CERTIFICATE, false);
        fields.add("certificateArn", link, "certificateArns");
    };
    certificate(listener);
    let has_default_by_reference = listener.out["certificateArnRefs"].is_array();
    let is_secure = has_default_by_reference || listener.out["certificateArns"].is_array();
    listener.set("protocol", if is_secure { "HTTPS" } else { "HTTP" });
    listener.keep(&["port", "protocol", "sslPolicy", "alpnPolicy", "tags"]);
    attributes(listener);
    // Only a listener with a certificate has the setting. On another, any mode but off is left over as a loss.
    if is_secure {
        listener.block("mutualAuthentication", "mutualAuthentication", mutual_authentication);
    }
    actions(listener, "defaultAction", "defaultAuthenticate");
    listener.fold("elbv2.LBListenerCertificate", &["certificateArns", "certificateArnRefs"], certificate);
    if has_default_by_reference {
        keep_default_first(listener);
    }
    // In Windlass, a rule's position in the list is its priority.
    listener.fold("elbv2.LBListenerRule", &["rules"], |rule| {
        rule.ignore(&["priority"]);
        rule.keep(&["tags"]);
        conditions(rule);
        actions(rule, "action", "authenticate");
        transforms(rule);
        rule.out = json!({"rules": [rule.out]});
    });
    listener.out = json!({"listeners": [listener.out]});
}

/// Literal ARNs come before references, so a further certificate's ARN would become the default.
fn keep_default_first(listener: &mut Fields) {
    let default = listener.peek("certificateArn");
    match listener.out.get_mut("certificateArns").and_then(Value::as_array_mut) {
        Some(literals) if default.is_string() => literals.insert(0, default.clone()),
        Some(_) => {
            listener.lose("certificateArn", "a further certificate's ARN would become the default. Give this ARN too")
        }
        None => {}
    }
}

/// An attribute of another protocol is left over, and is a loss unless it has its default.
fn attributes(listener: &mut Fields) {
    let keys: &[&str] = match listener.out["protocol"].as_str() {
        Some("HTTP" | "HTTPS") => &OF_HTTP,
        Some("TCP" | "TCP_UDP") => &OF_TCP,
        _ => &[],
    };
    for key in keys {
        listener.set("attributes", listener.take_text(&camel_case(key)).map(|value| json!({*key: value})));
    }
}

fn camel_case(key: &str) -> String {
    let mut words = key.split(['.', '_']);
    let mut field = String::from(words.next().unwrap_or_default());
    for (first, rest) in words.filter_map(|word| word.split_at_checked(1)) {
        field += &(first.to_uppercase() + rest);
    }
    field
}

fn mutual_authentication(settings: &mut Fields) {
    settings.keep(&["mode"]);
    if settings.out["mode"] != "verify" {
        return;
    }
    settings.keep(&["trustStoreArn", "ignoreClientCertificateExpiry"]);
    settings.decode("advertiseTrustStoreCaNames", "give on or off, in quotes", |text| match text {
        "on" => Some(true),
        "off" => Some(false),
        _ => None,
    });
}

fn transforms(rule: &mut Fields) {
    for mut transform in rule.items("transform") {
        let (from, to) = match transform.peek("type").as_str() {
            Some("url-rewrite") => ("urlRewriteConfig.rewrite", "urlRewrite"),
            Some("host-header-rewrite") => ("hostHeaderRewriteConfig.rewrite", "hostHeaderRewrite"),
            _ => continue,
        };
        transform.ignore(&["type"]);
        transform.block(from, to, |rewrite| {
            // An empty replacement removes the match.
            rewrite.set("replace", "");
            rewrite.keep(&["regex", "replace"]);
        });
        rule.set("transforms", transform.out);
    }
}
