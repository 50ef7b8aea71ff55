//! Keeps secrets out of logs, events and statuses. A kind has nothing to declare, so a new kind cannot forget to.
//!
//! Two rules apply. The value of a Secret is blanked out wherever it occurs. A field is hidden, with all that it holds,
//! if its name says that it may hold a secret.

use serde::Serialize;
use serde_json::Value;

use crate::{Context, Difference};

const HIDDEN: &str = "[redacted]";
/// A name counts if it ends in one of these, whatever its case and punctuation.
const NAMES: [&str; 10] = [
    "accesskey",
    "apikey",
    "configurationvalues",
    "credentials",
    "passphrase",
    "password",
    "privatekey",
    "secret",
    "token",
    "userdata",
];

/// Whether a field, or one that it is part of, may hold a secret.
pub fn is_sensitive(field: &str) -> bool {
    field.split('.').any(|name| {
        let letters = name.replace(|letter: char| !letter.is_ascii_alphabetic(), "").to_lowercase();
        NAMES.iter().any(|sensitive| letters.ends_with(sensitive))
    })
}

/// Differences that hold no secret.
#[derive(Clone, Debug, Default, PartialEq, Serialize, derive_more::Deref)]
pub struct Redacted(Vec<Difference>);

impl Redacted {
    pub fn new<'a>(context: &Context, differences: impl IntoIterator<Item = &'a Difference>) -> Self {
        let redacted = |Difference { field, actual, desired }: &Difference| {
            let show = |text: &String| match serde_json::from_str::<Value>(text) {
                _ if is_sensitive(field) => HIDDEN.to_owned(),
                Ok(value @ (Value::Array(_) | Value::Object(_))) => {
                    let shown = redact(context, &value, &Value::from(HIDDEN));
                    if shown == value { context.redact(text) } else { context.redact(&shown.to_string()) }
                }
                _ => context.redact(text),
            };
            Difference {
                field: context.redact(field),
                actual: actual.as_ref().map(show),
                desired: desired.as_ref().map(show),
            }
        };
        Self(differences.into_iter().map(redacted).collect())
    }
}

/// The value with `hidden` in the place of each sensitive field, and of each text that holds the value of a Secret.
pub fn redact(context: &Context, value: &Value, hidden: &Value) -> Value {
    match value {
        Value::String(text) if context.redact(text) != *text => hidden.clone(),
        Value::Array(items) => items.iter().map(|item| redact(context, item, hidden)).collect(),
        Value::Object(fields) => {
            let field = |(key, inner): (&String, &Value)| match is_sensitive(key) && !inner.is_null() {
                true => (context.redact(key), hidden.clone()),
                false => (context.redact(key), redact(context, inner, hidden)),
            };
            fields.iter().map(field).collect()
        }
        other => other.clone(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::{Need, SecretValue, diff};

    fn shown(field: &str, value: Value) -> String {
        let mut context = Context::default();
        context.secrets.insert(Need::secret("db", "key"), SecretValue::new("hun\"ter2\n"));
        Redacted::new(&context, &diff::between(field, &Value::Null, &value))[0].desired.clone().unwrap()
    }

    #[test]
    fn a_field_is_hidden_by_its_name_at_any_depth() {
        for field in
            ["userData", "configurationValues.env.A", "masterUserPassword", "a.oidc.clientSecret", "tags.api_key"]
        {
            assert_eq!(shown(field, json!("x")), HIDDEN, "{field}");
        }
        assert_eq!(
            shown("users", json!([{"name": "a", "password": "x"}])),
            r#"[{"name":"a","password":"[redacted]"}]"#
        );
        for field in ["metadataOptions.httpTokens", "oidc.tokenEndpoint", "oidc.clientSecretRef.name", "kmsMasterKeyId"]
        {
            assert_eq!(shown(field, json!("x")), "x", "{field}");
        }
    }

    #[test]
    fn each_value_of_a_whole_secret_is_hidden_and_the_longest_first() {
        let whole = json!({"password": "hunter2", "uri": "db://hunter2@host\n", "replicas": "1"}).to_string();
        let mut context = Context::default();
        context.secrets.insert(Need { name: "db".into(), key: None }, SecretValue::new(whole.clone()));
        assert_eq!(context.redact("1 of hunter2, db://hunter2@host"), "1 of [redacted], [redacted]");
        assert_eq!(context.redact(&whole), HIDDEN);
    }

    #[test]
    fn the_value_of_a_secret_is_hidden_in_any_field_even_if_json_escapes_it() {
        assert_eq!(shown("url", json!("db://hun\"ter2@host")), "db://[redacted]@host");
        assert_eq!(shown("list", json!(["a", {"b": "hun\"ter2"}])), r#"["a",{"b":"[redacted]"}]"#);
    }
}
