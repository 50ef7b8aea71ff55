//! SNS topics, with their policies and subscriptions.

use serde_json::{Value, json};

use super::common::{Converter, becomes};
use super::iam::ROLE;
use crate::convert::fields::Fields;
use crate::convert::generated::identity::last_part;
use crate::convert::input::Link;

const TOPIC: &str = "sns.Topic";
const POLICY: &str = "sns.TopicPolicy";
const PROTOCOLS: [(&str, &str); 5] = [
    ("application", "application"),
    ("firehose", "firehose"),
    ("http", "http/s"),
    ("lambda", "lambda"),
    ("sqs", "sqs"),
];

pub const KINDS: &[Converter] = &[
    becomes(TOPIC, "Topic.sns", topic).late_init(&["fifoTopic=false", "contentBasedDeduplication=false"]),
    becomes(TOPIC, "TopicInlinePolicy.sns", own_policy),
    becomes(POLICY, "TopicInlinePolicy.sns", policy),
    becomes("sns.TopicSubscription", "Subscription.sns", subscription).late_init(&["rawMessageDelivery=false"]),
];

fn topic(topic: &mut Fields) {
    let name = topic.take_text("name").unwrap_or_else(|| last_part(topic.source.cloud_name()).into());
    topic.set("topicName", name);
    topic.ignore(&["policy"]);
    topic.ignore_if("signatureVersion", "0");
    for (prefix, protocol) in PROTOCOLS {
        let rate = format!("{prefix}SuccessFeedbackSampleRate");
        let mut logging = json!({});
        for (outcome, to) in [("Success", "successFeedbackRoleArn"), ("Failure", "failureFeedbackRoleArn")] {
            let field = format!("{prefix}{outcome}FeedbackRoleArn");
            topic
                .resolve(&field, ROLE, false)
                .into_iter()
                .for_each(|link| logging[to] = topic.marked(&field, ROLE, link));
        }
        if logging == json!({}) {
            topic.ignore_if(&rate, "0");
            continue;
        }
        logging["protocol"] = json!(protocol);
        topic.take_text(&rate).into_iter().for_each(|rate| logging["successFeedbackSampleRate"] = json!(rate));
        topic.set("deliveryStatusLogging", [logging]);
    }
}

/// Cloud Control's topic has no policy, so that of Crossplane's Topic becomes a second object.
fn own_policy(topic: &mut Fields) {
    let (input, source) = (topic.input, topic.source);
    // Crossplane late-initializes the field: from a TopicPolicy, or with the policy that SNS gives every topic.
    let has_object = input.find(POLICY, "").any(|policy| {
        Fields::of(input, policy, policy).object("arn", TOPIC).is_some_and(|named| named.position == source.position)
    });
    let Some(text) = topic.peek("policy").as_str().filter(|text| !text.is_empty() && !has_object) else { return };
    match serde_json::from_str::<Value>(text) {
        Ok(document) if is_default(&document) => {}
        Ok(document) => {
            topic.set("region", topic.peek("region"));
            topic.set("topicArn", topic.marked("policy", TOPIC, Link::Object(source, &Value::Null)));
            topic.set("policyDocument", document);
        }
        Err(_) => topic.lose("policy", "it is not JSON. Correct it"),
    }
}

fn is_default(policy: &Value) -> bool {
    let statement = &policy["Statement"][0];
    let condition = statement["Condition"]["StringEquals"].as_object();
    policy["Statement"][1].is_null()
        && statement["Sid"] == "__default_statement_ID"
        && condition.is_some_and(|condition| condition.keys().eq(["AWS:SourceOwner"]))
}

fn policy(policy: &mut Fields) {
    policy.refer("arn", TOPIC, "topicArn");
    policy.json("policy", "policyDocument");
}

fn subscription(subscription: &mut Fields) {
    subscription.ignore(&["confirmationTimeoutInMinutes", "endpointAutoConfirms"]);
    subscription.refer("endpoint", "sqs.Queue", "endpoint");
}
