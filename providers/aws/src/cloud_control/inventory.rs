//! Finds a type's resources and writes them down as specs, for `windlass import`.

use std::collections::BTreeSet;
use std::sync::Arc;

use async_trait::async_trait;
use itertools::Itertools;
use serde_json::{Value, json};
use windlass_contract::inventory::{ImportedResource, Inventory, Listed};
use windlass_contract::sensitive::is_sensitive;
use windlass_contract::{AnyKind, Context, Error, Reason, Result, Session, typed};

use super::api::Api;
use super::facts;
use super::fields::{SECRET_REF, TAGS, spec_path, to_spec};
use super::node::{Form, Node, join};
use super::resource_type::ResourceType;
use super::secrets::is_secret;
use crate::arn::Arn;
use crate::failure::AnswerExt;
use crate::inventory::imported;

/// A name that a person gives may be no identifier at all.
const MALFORMED: [&str; 2] = ["InvalidRequestException", "ValidationException"];
/// How the identifiers start of what AWS puts into every account.
const BUILT_IN: [&str; 5] = ["alias/aws/", "AWS-", "CodeDeployDefault.", "default.", "rslvr-autodefined-"];
/// Something else usually sets these, so a spec that declared them would undo its work.
const SET_BY_OTHERS: [(&str, &str); 6] = [
    ("AWS::DynamoDB::GlobalTable", "GlobalSecondaryIndexes.WarmThroughput"),
    ("AWS::DynamoDB::GlobalTable", "WarmThroughput"),
    ("AWS::DynamoDB::Table", "GlobalSecondaryIndexes.WarmThroughput"),
    ("AWS::DynamoDB::Table", "WarmThroughput"),
    ("AWS::ECS::Service", "DesiredCount"),
    ("AWS::SNS::Topic", "Subscription"),
];

pub struct TypeInventory {
    type_: &'static ResourceType,
    kind: Arc<dyn AnyKind>,
    /// The properties that the list handler needs.
    list_input: Vec<&'static str>,
    holder: String,
}

impl TypeInventory {
    pub fn new(type_: &'static ResourceType, kind: Arc<dyn AnyKind>) -> Self {
        let input = &type_.schema["handlers"]["list"]["handlerSchema"];
        let required = [input, &input["oneOf"][0], &input["anyOf"][0]].map(|schema| schema["required"].as_array());
        let list_input = required.into_iter().flatten().flatten().filter_map(Value::as_str).unique().collect_vec();
        let holder = list_input.iter().map(|name| spec_path(type_, name)).join("|");
        Self { type_, kind, list_input, holder }
    }

    fn in_region(&self, region: &str) -> String {
        if self.type_.is_global { "" } else { region }.into()
    }

    async fn listed(&self, session: &dyn Session, region: &str, model: Option<&Value>) -> Result<Vec<Listed>> {
        let type_ = self.type_;
        if !type_.has_handler("list") {
            let form = type_.identifier.iter().map(|part| spec_path(type_, part)).join("|");
            let message = format!("AWS has no list of {}. Give the {form} of a resource that exists", type_.name);
            return Err(Error::terminal(Reason::NotSupported, message));
        }
        let context = Context { region: self.in_region(region), ..Default::default() };
        let identifiers = Api::new(typed(session)?, type_, &context).list(model).await?;
        let listed = identifiers.into_iter().map(|name| Listed {
            title: Some(short_name(type_, &name).into()),
            is_built_in: ["default", "primary", "AwsDataCatalog"].contains(&name.as_str())
                || BUILT_IN.iter().any(|start| name.starts_with(start)),
            ..Listed::named(name)
        });
        Ok(listed.collect())
    }
}

#[async_trait]
impl Inventory for TypeInventory {
    fn kind(&self) -> Arc<dyn AnyKind> {
        self.kind.clone()
    }

    fn needs_region(&self) -> bool {
        !self.type_.is_global
    }

    fn holder(&self) -> Option<&str> {
        Some(self.holder.as_str()).filter(|holder| !holder.is_empty())
    }

    async fn list(&self, session: &dyn Session, region: &str) -> Result<Vec<Listed>> {
        self.listed(session, region, None).await
    }

    async fn list_within(&self, session: &dyn Session, region: &str, holder: &str) -> Result<Vec<Listed>> {
        let values = holder.split('|').collect_vec();
        if values.len() != self.list_input.len() {
            return Ok(vec![]);
        }
        let model: Value = self.list_input.iter().copied().zip(values).collect();
        self.listed(session, region, Some(&model)).await
    }

    async fn import(&self, session: &dyn Session, context: &Context) -> Result<Option<ImportedResource>> {
        let (type_, context) = (self.type_, Context { region: self.in_region(&context.region), ..context.clone() });
        if type_.identifier.len() > 1 && context.name.split('|').count() != type_.identifier.len() {
            return Ok(None);
        }
        let read = Api::new(typed(session)?, type_, &context).get(&context.name).await.none_on(&MALFORMED)?;
        Ok(read.flatten().map(|properties| describe(type_, &context, properties)))
    }
}

/// The end of the part of an identifier that is the resource's own.
fn short_name<'a>(type_: &ResourceType, identifier: &'a str) -> &'a str {
    let is_own = |part: &String| type_.name_property.as_ref() == Some(part) || type_.read_only.covers(part);
    let own = type_.identifier.iter().zip(identifier.split('|')).find(|(part, _)| is_own(part));
    let own = own.map_or(identifier, |(_, value)| value);
    own.rsplit([':', '/']).next().filter(|_| own.starts_with("arn:")).unwrap_or(own)
}

fn describe(type_: &ResourceType, context: &Context, mut properties: Value) -> ImportedResource {
    // Some handlers do not repeat the identifier that they were asked for.
    for (part, value) in type_.identifier.iter().zip(context.name.splitn(type_.identifier.len(), '|')) {
        if !part.contains('.') && properties[part].is_null() {
            properties[part] = value.into();
        }
    }
    let tags = type_.tagging.as_ref().map(|tagging| tagging.read(&properties)).unwrap_or_default();
    let (mut declared, mut secrets) = (properties.clone(), BTreeSet::new());
    keep_declarable(type_, "", &type_.root(), &mut declared, &mut secrets);
    // Without the one entry, the rest would remove it from the resource.
    let mut hidden = Vec::new();
    declared.as_object_mut().into_iter().for_each(|declared| {
        declared.retain(|name, value| {
            let is_hidden = type_.root().field(name).is_some_and(|node| has_secret_entry(&node, value));
            hidden.extend(is_hidden.then(|| spec_path(type_, name)));
            !is_hidden
        });
    });
    let (spec, facts) = (to_spec(type_, "", &type_.root(), &declared), facts::at_provider(type_, &properties));
    let mut found = imported::new(context, spec, facts, tags, type_.tagging.is_some());
    if let Some(fields) = found.for_provider.as_object_mut() {
        fields.retain(|field, value| field != TAGS || *value != json!({}));
    }
    found.name = facts::identifier(type_, &properties).unwrap_or(found.name);
    let name = type_.name_property.as_ref().and_then(|name| properties[name].as_str()).filter(|it| !it.is_empty());
    found.title = name.or(found.tags.get("Name").map(String::as_str)).unwrap_or(short_name(type_, &found.name)).into();

    let is_outermost = |path: &&String| !path.rsplit_once('.').is_some_and(|(outer, _)| type_.write_only.covers(outer));
    // A part of something that the resource does not have cannot be set.
    let may_be_set = |path: &&String| path.split_once('.').is_none_or(|(top, _)| !properties[top].is_null());
    let unread = type_.write_only.iter().filter(is_outermost).filter(may_be_set).map(|path| spec_path(type_, path));
    let unread = unread.collect_vec().join(", ");
    if !unread.is_empty() {
        found
            .remarks
            .push(format!("AWS never returns {unread}. Declare those that are set, or an edit may reset them"));
    }
    if !secrets.is_empty() {
        let fields = secrets.iter().map(|path| spec_path(type_, path) + SECRET_REF).join(", ");
        found.remarks.push(format!("its secrets are left out. To manage them, name a Secret in {fields}"));
    }
    if !hidden.is_empty() {
        found.remarks.push(format!("{} is left out, because an entry in it is named like a secret", hidden.join(", ")));
    }
    if !type_.has_owner_tag() {
        let remark = "this type has no owner tag, so nothing shows whether another cluster or tool manages it";
        found.remarks.push(remark.into());
    }
    found
}

/// Removes what a spec cannot set, or need not. `secrets` receives the paths of those that were there.
fn keep_declarable(type_: &ResourceType, path: &str, node: &Node, value: &mut Value, secrets: &mut BTreeSet<String>) {
    let (element, items): (_, Vec<&mut Value>) = match (node.form(), value) {
        (Form::List, Value::Array(items)) => (node.items(), items.iter_mut().collect()),
        (Form::Map, Value::Object(entries)) => (node.values(), entries.values_mut().collect()),
        (Form::Object, Value::Object(properties)) => {
            return properties.retain(|name, value| {
                let (Some(inner), path) = (node.field(name), join(path, name)) else { return false };
                let is_tags = type_.tagging.as_ref().is_some_and(|tagging| tagging.property == path);
                let is_anothers = SET_BY_OTHERS.iter().any(|(name, set)| *name == type_.name && *set == path);
                if is_tags || is_anothers || type_.read_only.covers(&path) {
                    return false;
                }
                if is_secret(type_, &path, &inner) {
                    secrets.extend((!is_empty(value)).then_some(path));
                    return false;
                }
                let is_required = node.is_required(name) || type_.identifier.contains(&path);
                // What a handler returns for a write-only property is a mask, or an old value.
                if type_.write_only.covers(&path) && !is_required {
                    return false;
                }
                keep_declarable(type_, &path, &inner, value, secrets);
                let is_choice = path.contains('.') && is_choice(&inner, value);
                is_required || is_choice || !(is_empty(value) || inner.keyword("default") == Some(&*value))
            });
        }
        _ => return,
    };
    let Some(element) = element else { return };
    items.into_iter().for_each(|item| keep_declarable(type_, path, &element, item, secrets));
}

/// Whether it is an empty object that may say something by being there, as in `Action: {Block: {}}`.
fn is_choice(node: &Node, value: &Value) -> bool {
    *value == json!({}) && node.form() != Form::Map && !node.field_names().any(|name| node.is_required(name))
}

/// Whether the user has put something like a password among keys and values, as in a function's environment.
fn has_secret_entry(node: &Node, value: &Value) -> bool {
    let is_secret = |key: &str, value: &Value| {
        is_sensitive(key) && value.as_str().is_some_and(|text| !text.is_empty() && !Arn::is_arn(text))
    };
    match (node.form(), value) {
        (Form::Map | Form::Any, Value::Object(entries)) => entries.iter().any(|(key, value)| is_secret(key, value)),
        (Form::Object, Value::Object(fields)) => {
            ["Name", "Key"].iter().any(|key| value[key].as_str().is_some_and(|key| is_secret(key, &value["Value"])))
                || fields.iter().any(|(name, value)| node.field(name).is_some_and(|it| has_secret_entry(&it, value)))
        }
        (_, Value::Array(items)) => node.items().is_some_and(|it| items.iter().any(|item| has_secret_entry(&it, item))),
        _ => false,
    }
}

fn is_empty(value: &Value) -> bool {
    value.is_null() || value == "" || *value == json!([]) || *value == json!({})
}

#[cfg(test)]
mod tests {
    use super::*;

    fn imported(type_name: &str, name: &str, properties: Value) -> ImportedResource {
        let context = Context { name: name.into(), ..Default::default() };
        describe(ResourceType::load(type_name).unwrap(), &context, properties)
    }

    #[test]
    fn what_aws_decides_defaults_or_leaves_empty_is_left_out() {
        let properties = json!({
            "Arn": "arn:aws:logs:eu-west-1:1:log-group:/app:*", "LogGroupClass": "STANDARD", "RetentionInDays": 7,
            "FieldIndexPolicies": [], "DataProtectionPolicy": {}, "NewerThanTheSchema": 1,
            "Tags": [{"Key": "windlass.dev/owner", "Value": "x"}],
        });
        let group = imported("AWS::Logs::LogGroup", "/app", properties);
        assert_eq!(group.for_provider, json!({"logGroupName": "/app", "retentionInDays": 7}));
        assert_eq!((group.title.as_str(), group.remarks.len()), ("/app", 0));
    }

    #[test]
    fn a_required_value_stays_although_it_is_empty() {
        let filter = imported("AWS::Logs::MetricFilter", "/app|all", json!({"FilterPattern": ""}));
        assert_eq!(filter.for_provider, json!({"logGroupName": "/app", "filterName": "all", "filterPattern": ""}));
    }

    #[test]
    fn an_empty_object_that_makes_a_choice_stays() {
        let statement = json!({"SqliMatchStatement": {"FieldToMatch": {"UriPath": {}}}});
        let rule = json!({"Action": {"Block": {}}, "Statement": statement, "RuleLabels": []});
        let properties = json!({"DefaultAction": {"Allow": {}}, "Rules": [rule], "CaptchaConfig": {}});
        let spec = imported("AWS::WAFv2::WebACL", "shop|1|REGIONAL", properties).for_provider;
        let statement = json!({"sqliMatchStatement": {"fieldToMatch": {"uriPath": {}}}});
        assert_eq!(spec["rules"], json!([{"action": {"block": {}}, "statement": statement}]));
        assert_eq!((&spec["defaultAction"], spec.get("captchaConfig")), (&json!({"allow": {}}), None));
    }

    #[test]
    fn a_topic_does_not_declare_its_subscriptions() {
        let properties = json!({"TopicName": "a", "Subscription": [{"Protocol": "sqs", "Endpoint": "q"}]});
        let topic = imported("AWS::SNS::Topic", "arn:aws:sns:eu-west-1:1:a", properties);
        assert_eq!(topic.for_provider, json!({"topicName": "a"}));
    }

    #[test]
    fn a_secret_never_shows_and_a_remark_names_it() {
        let user = imported("AWS::IAM::User", "ci", json!({"LoginProfile": {"Password": "hunter2"}}));
        assert!(!format!("{user:?}").contains("hunter2"));
        assert!(user.remarks.join(" ").contains("loginProfile.passwordSecretRef"));
        let environment = json!({"Environment": {"Variables": {"STAGE": "prod", "DB_PASSWORD": "hunter2"}}});
        let function = imported("AWS::Lambda::Function", "worker", environment);
        assert_eq!(function.for_provider, json!({"functionName": "worker"}));
        assert!(function.remarks.join(" ").contains("environment is left out"));
    }
}
