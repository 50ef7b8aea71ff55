use super::ARN;
use super::common::{QUEUE, ROLE, Regional};
use crate::reference::{Source, fact};
use crate::schema::{fixed, rules};

managed!("events.aws.windlass.dev", "Rule", "rules", "An EventBridge rule, with its targets.";
columns: [("Bus", ".spec.forProvider.eventBusName")];
references: [
    Reference::literal("eventBusName").of_type("EventBus").attaches(),
    Reference::one("targets.arn", TARGET).late().attaches(),
    Reference::one("targets.roleArn", ROLE).late().attaches(),
    Reference::one("targets.deadLetterArn", QUEUE).late().attaches(),
]);

const TARGET: &[Source] = &[
    fact("Queue", "arn"),
    fact("DeliveryStream.kinesisfirehose", "arn"),
    fact("EventBus.events", "arn"),
    fact("Function.lambda", "arn"),
    fact("StateMachine.stepfunctions", "arn"),
    fact("Stream.kinesis", "arn"),
    fact("Topic.sns", "arn"),
];

const NAME: &str = r"^[-A-Za-z0-9_.]+$";

objects!(
    #[schemars(extend("x-kubernetes-validations" = rules(&[
        ("has(self.eventPattern) || has(self.scheduleExpression)", "set eventPattern or scheduleExpression"),
    ])))]
    pub struct Parameters {
        #[serde(flatten)]
        pub common: Regional,
        /// The event bus. It cannot be changed.
        #[serde(default = "default_bus")]
        #[schemars(length(max = 256), pattern(r"^[-A-Za-z0-9_./]+$"), extend("x-kubernetes-validations" = fixed("eventBusName")))]
        pub event_bus_name: String,
        /// What the rule is for.
        #[schemars(length(max = 512))]
        pub description: Option<String>,
        /// The events to match, as JSON text.
        #[schemars(length(min = 1, max = 16384))]
        pub event_pattern: Option<String>,
        /// Such as rate(5 minutes) or cron(0 20 * * ? *).
        #[schemars(length(max = 256), pattern(r"^(rate|cron)\(.+\)$"))]
        pub schedule_expression: Option<String>,
        /// Default: ENABLED, which matches API calls that write. The longest value adds those that read.
        #[schemars(extend("enum" = ["ENABLED", "DISABLED", "ENABLED_WITH_ALL_CLOUDTRAIL_MANAGEMENT_EVENTS"]))]
        pub state: Option<String>,
        /// Every target; [] means none.
        #[schemars(length(max = 5), extend("x-kubernetes-list-type" = "map", "x-kubernetes-list-map-keys" = ["id"]))]
        pub targets: Option<Vec<Target>>,
    }

    #[schemars(extend("x-kubernetes-validations" = rules(&[("!has(self.input) || !has(self.inputPath)", "set either input or inputPath")])))]
    pub struct Target {
        /// The target's name within the rule.
        #[schemars(length(max = 64), pattern(NAME))]
        pub id: String,
        /// What receives the events. A queue's own policy must let events.amazonaws.com send to it.
        #[schemars(length(max = 1600), pattern(ARN))]
        pub arn: String,
        /// The role with which EventBridge delivers.
        #[schemars(length(max = 1600), pattern(ARN))]
        pub role_arn: Option<String>,
        /// JSON text to send in place of the event.
        #[schemars(length(min = 1, max = 8192))]
        pub input: Option<String>,
        /// The JSONPath of the part of the event to send.
        #[schemars(length(min = 1, max = 256))]
        pub input_path: Option<String>,
        /// The message group in a FIFO queue.
        #[schemars(length(min = 1, max = 100))]
        pub message_group_id: Option<String>,
        /// The queue for events that cannot be delivered.
        #[schemars(length(max = 1600), pattern(ARN))]
        pub dead_letter_arn: Option<String>,
    }

    pub struct Facts {
        /// The rule's ARN.
        pub arn: Option<String>,
    }
);

fn default_bus() -> String {
    "default".into()
}
