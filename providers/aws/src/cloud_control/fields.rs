//! The names of a type's properties in a spec. They are AWS's, in lower camel case.

use serde_json::Value;

use super::node::{Form, Node, join};
use super::resource_type::ResourceType;
use super::secrets::is_secret;

/// The fields of `forProvider` that are Windlass's own.
pub const REGION: &str = "region";
pub const TAGS: &str = "tags";
pub const FORCE_DESTROY: &str = "forceDestroy";
/// A secret property is set by a field with this ending, which names a key of a Secret.
pub const SECRET_REF: &str = "SecretRef";

/// Lowers the first word, which may be an acronym: `dbInstanceIdentifier`, `ipv6Addresses`, `vpcs`.
pub fn lower_camel(name: &str) -> String {
    let rest = name.trim_start_matches(|letter: char| letter.is_ascii_uppercase() || letter.is_ascii_digit());
    let capitals = name.len() - rest.len();
    // The last capital starts the next word, unless only a plural's "s" or a version follows it.
    let letters = rest.chars().take_while(char::is_ascii_lowercase).collect::<String>();
    let starts_word = capitals > 1 && !["", "s", "v"].contains(&letters.as_str());
    let (first, others) = name.split_at(capitals - usize::from(starts_word));
    first.to_ascii_lowercase() + others
}

/// The field for the property `name` of the object at `parent`, without [`SECRET_REF`].
///
/// A top-level property that is called like one of Windlass's own fields gets the kind in front: `subscriptionRegion`.
pub fn field_name(type_: &ResourceType, parent: &str, name: &str) -> String {
    let field = lower_camel(name);
    match parent {
        "" if type_.tagging.as_ref().is_some_and(|tagging| tagging.property == name) => TAGS.into(),
        "" if [REGION, TAGS, FORCE_DESTROY].contains(&field.as_str()) => lower_camel(type_.kind()) + name,
        _ => field,
    }
}

/// The path under `forProvider` for a path of AWS's names.
pub fn spec_path(type_: &ResourceType, path: &str) -> String {
    path.split('.').fold(String::new(), |parent, name| join(&parent, &field_name(type_, &parent, name)))
}

/// A value of AWS's at `path`, as a spec spells it. It leaves out secrets, and what the schema does not have.
pub fn to_spec(type_: &ResourceType, path: &str, node: &Node, value: &Value) -> Value {
    let inner = |node: &Option<Node>, value: &Value| {
        node.as_ref().map_or_else(|| value.clone(), |node| to_spec(type_, path, node, value))
    };
    match (node.form(), value) {
        (Form::Object, Value::Object(properties)) => {
            let field = |(name, value): (&String, &Value)| {
                let inner_path = join(path, name);
                let node = node.field(name).filter(|node| !is_secret(type_, &inner_path, node))?;
                Some((field_name(type_, path, name), to_spec(type_, &inner_path, &node, value)))
            };
            properties.iter().filter_map(field).collect()
        }
        (Form::Map, Value::Object(entries)) => {
            entries.iter().map(|(key, value)| (key.clone(), inner(&node.values(), value))).collect()
        }
        (Form::List, Value::Array(items)) => items.iter().map(|item| inner(&node.items(), item)).collect(),
        _ => value.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_acronym_at_the_start_is_one_word() {
        let names =
            ["Name", "DBInstanceIdentifier", "KMSKeyId", "S3Bucket", "TTL", "VPCs", "IPv6Addresses", "TopicARN"];
        let fields =
            ["name", "dbInstanceIdentifier", "kmsKeyId", "s3Bucket", "ttl", "vpcs", "ipv6Addresses", "topicARN"];
        assert_eq!(names.map(lower_camel), fields);
    }
}
