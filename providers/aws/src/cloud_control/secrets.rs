//! Which properties hold secrets. Such a property is set only from a Kubernetes Secret, and never shows.
//!
//! The schemas do not mark secrets. Few write-only properties are secret, and some secrets can be read.

use serde_json::Value;

use super::corrections::CORRECTIONS;
use super::node::{Form, Node};
use super::resource_type::ResourceType;

/// A name counts if it ends in one of these, whatever its case.
const ENDINGS: [&str; 19] = [
    "accesskey",
    "apikey",
    "apikeyvalue",
    "authcode",
    "authenticationcredentials",
    "authkey",
    "authorizationcode",
    "credentialsmap",
    "keytab",
    "passphrase",
    "password",
    "passwords",
    "presharedkey",
    "privatekey",
    "secret",
    "secretkey",
    "secretstring",
    "token",
    "tokenvalue",
];
/// It only makes a call idempotent.
const CLIENT_TOKEN: &str = "clienttoken";

/// `node` is the property at `path`. A list or a map of texts is one secret.
pub fn is_secret(type_: &ResourceType, path: &str, node: &Node) -> bool {
    let [is_added, is_excepted] = [&CORRECTIONS.secret, &CORRECTIONS.not_secret]
        .map(|listed| listed.get(type_.name).is_some_and(|paths| paths.iter().any(|listed| listed == path)));
    let name = path.rsplit('.').next().unwrap_or_default().to_lowercase();
    let is_called_so = name != CLIENT_TOKEN && ENDINGS.iter().any(|ending| name.ends_with(ending));
    is_added || (is_called_so && !is_excepted && is_free_text(&node.element()))
}

/// The ARN of a secret is none, and neither is a choice among a few words.
fn is_free_text(node: &Node) -> bool {
    let pattern = node.keyword("pattern").and_then(Value::as_str).unwrap_or_default();
    matches!(node.form(), Form::String | Form::Any) && node.keyword("enum").is_none() && !pattern.contains("arn:")
}

/// What to send for the secret property at this JSON pointer, given the text in its Secret.
/// It is `None` if the property is a map and the text is no JSON object.
pub fn value(type_: &ResourceType, pointer: &str, text: &str) -> Option<Value> {
    let node = pointer.split('/').skip(1).try_fold(type_.root(), |node, step| match node.form() {
        Form::List => node.items(),
        Form::Map => node.values(),
        _ => node.field(step),
    })?;
    match node.form() {
        Form::String => Some(text.into()),
        Form::List => Some(serde_json::from_str::<Vec<String>>(text).unwrap_or_else(|_| vec![text.into()]).into()),
        _ => serde_json::from_str::<Value>(text).ok().filter(Value::is_object),
    }
}

/// The paths of the type's secrets, the read-only ones too.
pub fn paths(type_: &ResourceType) -> Vec<String> {
    let mut found = Vec::new();
    type_.root().visit(&mut |path, node| found.extend(is_secret(type_, path, node).then(|| path.to_owned())));
    found
}
