use std::collections::BTreeMap;

use super::ARN;
use super::common::{ARNS, KEY, QUEUE, Regional};
use crate::schema::rules;

managed!("sqs.aws.windlass.dev", "Queue", "queues", "An SQS queue. A name that ends in .fifo makes a FIFO queue.";
columns: [("URL", ".status.atProvider.url")];
references: [
    Reference::one("redrivePolicy.deadLetterTargetArn", QUEUE).late().attaches(),
    Reference::one("kmsMasterKeyId", KEY).attaches(),
    ARNS.late(),
]);

objects!(
    #[schemars(extend("x-kubernetes-validations" = rules(&[
        (
            "!((has(self.kmsMasterKeyId) && self.kmsMasterKeyId != '') || has(self.kmsMasterKeyIdRef) || has(self.kmsMasterKeyIdSelector)) || !has(self.sqsManagedSseEnabled) || !self.sqsManagedSseEnabled",
            "set either kmsMasterKeyId or sqsManagedSseEnabled",
        ),
        (
            "!has(self.fifoThroughputLimit) || self.fifoThroughputLimit == 'perQueue' || (has(self.deduplicationScope) && self.deduplicationScope == 'messageGroup')",
            "fifoThroughputLimit: perMessageGroupId needs deduplicationScope: messageGroup",
        ),
    ])))]
    pub struct Parameters {
        #[serde(flatten)]
        pub common: Regional,
        /// How long a received message stays hidden. Default: 30.
        #[schemars(range(min = 0, max = 43200))]
        pub visibility_timeout_seconds: Option<i32>,
        /// How long a message is kept. Default: 345600, which is four days.
        #[schemars(range(min = 60, max = 1209600))]
        pub message_retention_seconds: Option<i32>,
        /// How long a new message stays hidden. Default: 0.
        #[schemars(range(min = 0, max = 900))]
        pub delay_seconds: Option<i32>,
        /// How long a receive waits for a message. Default: 0.
        #[schemars(range(min = 0, max = 20))]
        pub receive_wait_time_seconds: Option<i32>,
        /// The largest message, in bytes. Default: 1048576.
        #[schemars(range(min = 1024, max = 1048576))]
        pub max_message_size: Option<i32>,
        /// Has a FIFO queue drop a message whose body it has just seen. Default: false.
        pub content_based_deduplication: Option<bool>,
        /// Whether a FIFO queue looks for duplicates in the whole queue or within each message group. Default: queue.
        #[schemars(extend("enum" = ["queue", "messageGroup"]))]
        pub deduplication_scope: Option<String>,
        /// What a FIFO queue's throughput quota applies to. perMessageGroupId turns on high throughput, and needs deduplicationScope: messageGroup. Default: perQueue.
        #[schemars(extend("enum" = ["perQueue", "perMessageGroupId"]))]
        pub fifo_throughput_limit: Option<String>,
        /// Encrypts with SQS's own key, as new queues do. Leaving it out later does not lift it.
        pub sqs_managed_sse_enabled: Option<bool>,
        /// Encrypts with this KMS key; "" means none. Leaving it out later does not lift it.
        #[schemars(length(max = 2048))]
        pub kms_master_key_id: Option<String>,
        /// The queue's policy as JSON text; "" means none. $(self) stands for this queue's ARN.
        #[schemars(length(max = 65536))]
        pub policy: Option<String>,
        /// Where messages go that keep failing.
        pub redrive_policy: Option<Redrive>,
        /// Lets deletion destroy the messages in the queue. Default: false.
        pub force_destroy: Option<bool>,
        #[serde(default, skip_serializing)]
        #[schemars(skip)]
        pub arns: BTreeMap<String, String>,
    }

    pub struct Redrive {
        /// The dead-letter queue.
        #[schemars(length(max = 2048), pattern(ARN))]
        pub dead_letter_target_arn: String,
        /// How often a message may be received before it goes there.
        #[schemars(range(min = 1, max = 1000))]
        pub max_receive_count: i32,
    }

    pub struct Facts {
        /// The queue's ARN.
        pub arn: Option<String>,
        /// The queue's URL.
        pub url: Option<String>,
        /// The KMS key that encrypts new messages.
        pub kms_master_key_id: Option<String>,
        /// The keys that it has had since it was last seen empty. Their Keys are not deleted.
        pub former_kms_key_ids: Option<Vec<String>>,
    }
);
