//! SQS queues and EventBridge rules.

use serde_json::{Value, json};

use super::common::{Converter, becomes, part_of, set_external_name, take_name, trim_external_name};
use super::iam::ROLE;
use super::kms::KEY;
use crate::convert::fields::Fields;

const QUEUE: &str = "sqs.Queue";
const RULE: &str = "cloudwatchevents.Rule";

pub const KINDS: &[Converter] = &[
    becomes(QUEUE, "Queue", queue).late_init(&[
        "maxMessageSize=262144",
        "messageRetentionSeconds=345600",
        "visibilityTimeoutSeconds=30",
        "kmsDataKeyReusePeriodSeconds=300",
        "delaySeconds=0",
        "receiveWaitTimeSeconds=0",
        "sqsManagedSseEnabled=true",
        "contentBasedDeduplication=false",
        "deduplicationScope=queue",
        "fifoThroughputLimit=perQueue",
    ]),
    part_of("sqs.QueuePolicy", "queueUrl", QUEUE),
    part_of("sqs.QueueRedrivePolicy", "queueUrl", QUEUE),
    becomes(RULE, "Rule", rule).late_init(&["state=ENABLED", "eventBusName=default"]),
    part_of("cloudwatchevents.Target", "rule", RULE),
];

fn queue(queue: &mut Fields) {
    let of_url = queue.source.external_name().and_then(|url| url.rsplit('/').next()).map(String::from);
    let name = take_name(queue).or(of_url);
    // In Windlass, a queue is FIFO if its name ends in .fifo.
    queue.ignore_if("fifoQueue", &name.as_ref().is_some_and(|name| name.ends_with(".fifo")).to_string());
    set_external_name(queue, name);
    queue.keep(&[
        "contentBasedDeduplication",
        "deduplicationScope",
        "delaySeconds",
        "fifoThroughputLimit",
        "maxMessageSize",
        "messageRetentionSeconds",
    ]);
    queue.keep(&["receiveWaitTimeSeconds", "sqsManagedSseEnabled", "visibilityTimeoutSeconds"]);
    queue.link("kmsMasterKeyId", KEY, "kmsMasterKeyId");
    // Crossplane late-initializes these fields of the Queue from its companions' policies.
    let has = |kind| !queue.input.companions(queue.source, kind).is_empty();
    for (kind, field) in [("sqs.QueuePolicy", "policy"), ("sqs.QueueRedrivePolicy", "redrivePolicy")] {
        queue.ignore(has(kind).then_some(field).as_slice());
    }
    queue.keep(&["policy"]);
    redrive(queue);
    queue.fold("sqs.QueuePolicy", &["policy"], |policy| policy.keep(&["policy"]));
    queue.fold("sqs.QueueRedrivePolicy", &["redrivePolicy"], redrive);
}

fn redrive(fields: &mut Fields) {
    fields.decode("redrivePolicy", "it is not JSON. Correct it", |text| serde_json::from_str::<Value>(text).ok());
}

fn rule(rule: &mut Fields) {
    trim_external_name(rule, '/');
    rule.ignore(&["forceDestroy"]);
    rule.set("state", (rule.take_flag("isEnabled") == Some(false)).then_some("DISABLED"));
    rule.keep(&["description", "eventBusName", "eventPattern", "scheduleExpression", "state"]);
    rule.fold("cloudwatchevents.Target", &["targets"], |target| {
        target.ignore(&["eventBusName", "forceDestroy"]);
        target.set("id", target.take_text("targetId").unwrap_or(target.source.name.clone()));
        target.keep(&["arn", "input", "inputPath"]);
        target.rename(&[("sqsTarget.messageGroupId", "messageGroupId"), ("deadLetterConfig.arn", "deadLetterArn")]);
        target.link("roleArn", ROLE, "roleArn");
        target.out = json!({"targets": [target.out]});
    });
}
