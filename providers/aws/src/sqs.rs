//! The Queue kind.

use std::collections::HashMap;
use std::time::Duration;

use aws_sdk_sqs::types::QueueAttributeName as Name;
use windlass_contract::Reason;
use windlass_crds::aws::queue::{Facts, Object, Parameters, Redrive};

use crate::kms::KeyHistory;
use crate::resource::field::{itself, policy_text};
use crate::resource::prelude::*;

pub const NOT_FOUND: [&str; 2] = ["QueueDoesNotExist", "AWS.SimpleQueueService.NonExistentQueue"];
const FIFO: &str = ".fifo";
/// What SQS applies if a redrive policy gives no count.
const DEFAULT_RECEIVE_COUNT: i32 = 10;
const SCOPE: &str = "deduplicationScope";
const LIMIT: &str = "fifoThroughputLimit";
/// The attributes that are plain values, by field.
const SETTINGS: [(&str, &str); 10] = [
    ("visibilityTimeoutSeconds", "VisibilityTimeout"),
    ("messageRetentionSeconds", "MessageRetentionPeriod"),
    ("delaySeconds", "DelaySeconds"),
    ("receiveWaitTimeSeconds", "ReceiveMessageWaitTimeSeconds"),
    ("maxMessageSize", "MaximumMessageSize"),
    ("contentBasedDeduplication", "ContentBasedDeduplication"),
    (SCOPE, "DeduplicationScope"),
    (LIMIT, "FifoThroughputLimit"),
    ("sqsManagedSseEnabled", "SqsManagedSseEnabled"),
    ("kmsMasterKeyId", "KmsMasterKeyId"),
];

pub struct Queue;

/// A policy or a dead-letter queue that AWS refuses must not hold up the rest.
#[derive(Clone, Copy, PartialEq)]
pub enum Call {
    Settings,
    /// SQS checks the deduplication scope and the throughput limit against each other, so they are sent together.
    Throughput,
    Policy,
    Redrive,
}

impl Resource for Queue {
    type Api = Object;
    type Call = Call;
    /// Whether it holds messages.
    type Extra = bool;

    const DESCRIPTOR: AwsDescriptor = AwsDescriptor {
        read_actions: "sqs:GetQueueAttributes sqs:GetQueueUrl sqs:ListQueueTags",
        write_actions: "sqs:CreateQueue sqs:DeleteQueue sqs:SetQueueAttributes sqs:TagQueue sqs:UntagQueue",
        command_actions: "sqs:ListQueues",
        not_found_codes: &NOT_FOUND,
        busy_codes: &["QueueDeletedRecently", "AWS.SimpleQueueService.QueueDeletedRecently"],
        stale_codes: &["QueueAlreadyExists", "QueueNameExists"],
        names_in_call: |call| {
            let urls = call.request.named(&["queueUrl", "queueName"]);
            urls.iter().filter_map(|url| url.rsplit('/').next()).map(word).collect()
        },
        ..AwsDescriptor::new("sqs")
    };
    const NAME: NameRule = NameRule::Given(1, 80, "-_.");
    /// SQS gives a change a minute to reach all its servers.
    const SETTLING: Settling = Settling { shown: Duration::from_secs(20), ..Settling::USUAL };
    const FIELDS: &[Field<Call>] = &[
        Field::value("visibilityTimeoutSeconds", Call::Settings).or("30"),
        Field::value("messageRetentionSeconds", Call::Settings).or("345600"),
        Field::value("delaySeconds", Call::Settings).or("0"),
        Field::value("receiveWaitTimeSeconds", Call::Settings).or("0"),
        Field::value("maxMessageSize", Call::Settings).or("1048576"),
        Field::value("contentBasedDeduplication", Call::Settings).or("false"),
        Field::value("sqsManagedSseEnabled", Call::Settings),
        Field::value("kmsMasterKeyId", Call::Settings)
            .widens(|it| it.removed("lets new messages be read without the right to use the key {}")),
        Field::value(SCOPE, Call::Throughput).or("\"queue\""),
        Field::value(LIMIT, Call::Throughput).or("\"perQueue\""),
        Field::value("redrivePolicy", Call::Redrive).or("null"),
        Field::value("policy", Call::Policy).or("\"\"").by(policy_text).widens(access::policy::document),
        Field::uncompared("forceDestroy"),
    ];
    const IMPLIED: &[(&str, &str)] = &[("sqsManagedSseEnabled", "true")];

    fn prepare(spec: &mut Parameters, context: &Context) -> Result<()> {
        let has_dot = context.name.strip_suffix(FIFO).unwrap_or(&context.name).contains('.');
        crate::names::refuse("queue name", &context.name, has_dot.then_some("may hold a dot only in a final .fifo"))?;
        if !context.name.ends_with(FIFO) {
            // SQS refuses these attributes for a standard queue, even with their default values.
            let needs_fifo = [
                ("contentBasedDeduplication", spec.content_based_deduplication.take() == Some(true)),
                (SCOPE, spec.deduplication_scope.take().is_some_and(|scope| scope != "queue")),
                (LIMIT, spec.fifo_throughput_limit.take().is_some_and(|limit| limit != "perQueue")),
            ];
            if let Some((field, _)) = needs_fifo.into_iter().find(|(_, is_set)| *is_set) {
                return Err(Error::invalid(field, "it needs a FIFO queue, whose name ends in .fifo"));
            }
        }
        for text in spec.policy.iter_mut().filter(|text| !text.is_empty()) {
            *text = crate::policy::declared("policy", text, &arn(context), &spec.arns)?;
        }
        Ok(())
    }

    async fn read(aws: &Caller<'_>, _: &Parameters) -> Answer<Reading<Self>> {
        let reply =
            call!(aws, "sqs:GetQueueUrl", aws.sqs().get_queue_url().queue_name(aws.name())).none_on(&NOT_FOUND)?;
        let Some(url) = reply.and_then(|reply| reply.queue_url) else { return Ok(Reading::absent()) };
        let request = aws.sqs().get_queue_attributes().queue_url(&url).attribute_names(Name::All);
        let reply = call!(aws, "sqs:GetQueueAttributes", request).map_err(Self::stale_if_missing)?;
        let attributes = reply.attributes.unwrap_or_default();
        let reply = call!(aws, "sqs:ListQueueTags", aws.sqs().list_queue_tags().queue_url(&url));
        let tags = reply.map_err(Self::stale_if_missing)?.tags.into_iter().flatten().collect();

        let attribute = |name: &str| attributes.get(&Name::from(name)).cloned();
        let parsed =
            |name: &str| attribute(name).and_then(|text| serde_json::from_str::<Value>(&text).ok()).unwrap_or_default();
        let number = |value: &Value| itself(value).parse().ok();
        let of_fifo =
            |name, default: &str| aws.name().ends_with(FIFO).then(|| attribute(name).unwrap_or(default.into()));
        let redrive = parsed("RedrivePolicy");
        let have = Parameters {
            visibility_timeout_seconds: number(&parsed("VisibilityTimeout")),
            message_retention_seconds: number(&parsed("MessageRetentionPeriod")),
            delay_seconds: number(&parsed("DelaySeconds")),
            receive_wait_time_seconds: number(&parsed("ReceiveMessageWaitTimeSeconds")),
            max_message_size: number(&parsed("MaximumMessageSize")),
            content_based_deduplication: of_fifo("ContentBasedDeduplication", "false").map(|text| text == "true"),
            deduplication_scope: of_fifo("DeduplicationScope", "queue"),
            fifo_throughput_limit: of_fifo("FifoThroughputLimit", "perQueue"),
            sqs_managed_sse_enabled: Some(parsed("SqsManagedSseEnabled") == true),
            kms_master_key_id: attribute("KmsMasterKeyId"),
            policy: attribute("Policy"),
            redrive_policy: redrive["deadLetterTargetArn"].as_str().map(|arn| Redrive {
                dead_letter_target_arn: arn.into(),
                max_receive_count: number(&redrive["maxReceiveCount"]).unwrap_or(DEFAULT_RECEIVE_COUNT),
            }),
            ..Default::default()
        };
        let counts =
            ["", "NotVisible", "Delayed"].map(|which| attribute(&format!("ApproximateNumberOfMessages{which}")));
        let holds_messages = counts.iter().flatten().any(|count| count != "0");
        let KeyHistory { current: kms_master_key_id, former } = key_history(aws.context, &have, holds_messages);
        let former_kms_key_ids = non_empty(former);
        let facts = Facts { arn: attribute("QueueArn"), url: Some(url.clone()), kms_master_key_id, former_kms_key_ids };
        let live = Live::new(attribute("CreatedTimestamp").unwrap_or_default(), tags, have, facts);
        Ok(Live { connection: [("url".into(), url)].into(), ..live }.with(holds_messages))
    }

    fn refine(planner: &mut Planner<Self>) {
        let State { want, have, .. } = &*planner.state.clone();
        planner.preview_arn(arn(planner.context));
        planner.plan.notes.extend(key_history(planner.context, have, planner.state.extra).into_notes());
        planner.refuse_rewritten_principals("policy");
        if want.message_retention_seconds.zip(have.message_retention_seconds).is_some_and(|(new, old)| new < old) {
            planner.warn("messageRetentionSeconds", "drops the messages that are older than the new retention");
        }
        // A limit that was set by hand stays, and SQS allows this one only with the scope messageGroup.
        let limit = want.fifo_throughput_limit.as_deref().or(have.fifo_throughput_limit.as_deref());
        if limit == Some("perMessageGroupId") && want.deduplication_scope.as_deref() == Some("queue") {
            if planner.plan.managed.contains(SCOPE) {
                let problem = "the queue's FifoThroughputLimit is perMessageGroupId, which needs the scope messageGroup. \
                    Set fifoThroughputLimit: perQueue too";
                planner.refuse(SCOPE, Error::invalid(SCOPE, problem));
            } else {
                planner.plan.changes.retain(|change| change.key != SCOPE);
            }
        }
    }

    fn teardown(planner: &mut Planner<Self>) -> Result<()> {
        let message = "the queue still holds messages. Empty it, or set spec.forProvider.forceDestroy: true, or spec.deletionPolicy: Orphan";
        if planner.live.is_none() || planner.state.want.force_destroy == Some(true) {
            return Ok(());
        }
        planner.plan.only_seems_empty = true;
        if planner.state.extra { Err(Error::terminal(Reason::QueueNotEmpty, message)) } else { Ok(()) }
    }

    async fn create(aws: &Caller<'_>, state: &State<Self>, tags: &Tags) -> Answer<Outcome> {
        let mut attributes = settings(&state.want, |_| true);
        attributes.retain(|_, value| !value.is_empty());
        attributes.extend(aws.name().ends_with(FIFO).then(|| (Name::FifoQueue, "true".into())));
        let attributes = Some(attributes).filter(|all| !all.is_empty());
        let request = aws.sqs().create_queue().queue_name(aws.name()).set_attributes(attributes);
        done(call!(aws, "sqs:CreateQueue", request.set_tags(Some(tags.clone().into_iter().collect()))))
    }

    async fn edit(aws: &Caller<'_>, State { want, facts, .. }: &State<Self>, edit: &Edit<Call>) -> Answer<Outcome> {
        let redrive = want.redrive_policy.as_ref().map(|redrive| json!(redrive).to_string());
        let attributes = match edit.call {
            Call::Settings => settings(want, |field| edit.touches(field)),
            Call::Throughput => settings(want, |field| [SCOPE, LIMIT].contains(&field)),
            Call::Policy => [(Name::Policy, want.policy.clone().unwrap_or_default())].into(),
            Call::Redrive => [(Name::RedrivePolicy, redrive.unwrap_or_default())].into(),
        };
        let request =
            aws.sqs().set_queue_attributes().set_queue_url(facts.url.clone()).set_attributes(Some(attributes));
        done(call!(aws, "sqs:SetQueueAttributes", request))
    }

    async fn tag(aws: &Caller<'_>, state: &State<Self>, tags: &Tags) -> Answer<()> {
        let request = aws.sqs().tag_queue().set_queue_url(state.facts.url.clone());
        call!(aws, "sqs:TagQueue", request.set_tags(Some(tags.clone().into_iter().collect()))).map(drop)
    }

    async fn untag(aws: &Caller<'_>, state: &State<Self>, keys: &[String]) -> Answer<()> {
        let request = aws.sqs().untag_queue().set_queue_url(state.facts.url.clone()).set_tag_keys(Some(keys.to_vec()));
        call!(aws, "sqs:UntagQueue", request).map(drop)
    }

    async fn delete(aws: &Caller<'_>, state: &State<Self>) -> Answer<()> {
        call!(aws, "sqs:DeleteQueue", aws.sqs().delete_queue().set_queue_url(state.facts.url.clone())).map(drop)
    }

    /// Without a page size, SQS stops at a thousand and gives no token.
    async fn list(aws: &Caller<'_>) -> Answer<Vec<Listed>> {
        let request = aws.sqs().list_queues().max_results(1000);
        let urls = pages!(aws, "sqs:ListQueues", request, queue_urls)?;
        Ok(urls.iter().filter_map(|url| url.rsplit('/').next()).map(Listed::named).collect())
    }

    async fn finish_import(_: &Caller<'_>, live: &Live<Self>, imported: &mut ImportedResource) -> Answer<()> {
        if live.spec.kms_master_key_id.as_ref().is_some_and(|key| !key.is_empty()) {
            imported.for_provider["sqsManagedSseEnabled"].take();
        }
        Ok(())
    }
}

fn settings(want: &Parameters, include: impl Fn(&str) -> bool) -> HashMap<Name, String> {
    let want = json!(want);
    let chosen = SETTINGS.into_iter().filter(|(field, _)| include(field) && !want[field].is_null());
    chosen.map(|(field, attribute)| (attribute.into(), itself(&want[field]))).collect()
}

/// A message stays under the key that it was sent with, so only an empty queue is rid of its former keys.
fn key_history(context: &Context, have: &Parameters, holds_messages: bool) -> KeyHistory {
    let earlier = if holds_messages { KeyHistory::noted(&context.memory.notes) } else { KeyHistory::default() };
    earlier.with(have.kms_master_key_id.clone().filter(|key| !key.is_empty()))
}

fn arn(context: &Context) -> String {
    Arn::new(context, "sqs", &context.name).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::resource::planner::plan;
    use crate::testing::{context, keys, typed};

    /// The keys of the changes and the refused fields, for a queue that has high throughput.
    fn planned(spec: Value, managed: &[&str]) -> [Vec<String>; 2] {
        let mut context = context("jobs.fifo");
        context.memory.managed = managed.iter().map(word).collect();
        let have = typed(json!({"region": "r", SCOPE: "messageGroup", LIMIT: "perMessageGroupId"}));
        let tags = windlass_contract::tags::desired(&context, None);
        let reading = Live::<Queue>::new("id", tags, have, Facts::default()).with(false);
        let plan = plan(typed(crate::inventory::imported::overlaid(json!({"region": "r"}), &spec)), &context, &reading);
        let plan = plan.unwrap();
        [keys(&plan).iter().map(word).collect(), plan.refusals.iter().map(|refusal| refusal.field.clone()).collect()]
    }

    #[test]
    fn high_throughput_that_was_set_by_hand_stays() {
        assert_eq!(planned(json!({"delaySeconds": 1}), &[]), [vec!["visibilityTimeoutSeconds"], vec![]]);
        assert!(planned(json!({}), &[SCOPE]).iter().all(Vec::is_empty));
        assert_eq!(planned(json!({SCOPE: "queue"}), &[]), [vec![], vec![SCOPE]]);
    }

    #[test]
    fn high_throughput_that_was_declared_goes_in_one_call() {
        assert_eq!(planned(json!({}), &[SCOPE, LIMIT]), [vec![SCOPE], vec![]]);
    }
}
