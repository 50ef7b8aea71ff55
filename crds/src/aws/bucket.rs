//! An S3 bucket with its settings. Nested names follow the S3 API.

use std::collections::BTreeMap;

use kube::CustomResource;
use serde_json::json;

use super::common::{ARNS, BUCKET, FUNCTION, KEY, QUEUE, ROLE, TOPIC};
use super::{ARN, REGION, Tags, tag_rules};
use crate::envelope::Envelope;
use crate::manifest::Managed;
use crate::reference::{NO_KIND, Reference};
use crate::schema::{count_set, exactly_one_of, fixed, matching, rules, text};
use crate::status::ManagedStatus;

pub type BucketStatus = ManagedStatus<BucketFacts>;

impl Managed for Bucket {
    type Parameters = BucketParameters;
    type AtProvider = BucketFacts;
    const WIDE_COLUMNS: &'static [(&'static str, &'static str)] = &[("Region", ".spec.forProvider.region")];
    const REFERENCES: &'static [Reference] = &[
        Reference::one("logging.targetBucket", BUCKET).late().attaches(),
        Reference::one("replication.role", ROLE).late().attaches(),
        Reference::one("replication.rules.destination.bucket", BUCKET).late().across_regions().attaches(),
        Reference::one("notifications.queueConfigurations.queueArn", QUEUE).late().attaches(),
        Reference::one("notifications.topicConfigurations.topicArn", TOPIC).of_type(NO_KIND).late().attaches(),
        Reference::one("notifications.lambdaFunctionConfigurations.lambdaFunctionArn", FUNCTION)
            .of_type(NO_KIND)
            .late()
            .attaches(),
        Reference::one("encryption.kmsKeyId", KEY).attaches(),
        Reference::one("replication.rules.destination.replicaKmsKeyId", KEY).late().across_regions().attaches(),
        ARNS.late(),
    ];
}

const DATE: &str = r"^[0-9]{4}-[0-9]{2}-[0-9]{2}$";
const TRANSITION_CLASSES: [&str; 6] =
    ["STANDARD_IA", "ONEZONE_IA", "INTELLIGENT_TIERING", "GLACIER_IR", "GLACIER", "DEEP_ARCHIVE"];

objects!(
    /// The bucket as it should be.
    #[derive(CustomResource)]
    #[kube(group = "s3.aws.windlass.dev", version = "v1beta1", kind = "Bucket", namespaced, category = "aws")]
    #[kube(status = "BucketStatus", doc = "An S3 bucket with its settings.")]
    pub struct BucketSpec {
        #[serde(flatten)]
        pub envelope: Envelope,
        /// The bucket's settings. One that is left out is neither read nor managed.
        pub for_provider: BucketParameters,
    }

    #[schemars(extend("x-kubernetes-validations" = rules(&[
        (
            "!has(self.objectLockRetention) || !has(self.objectLockRetention.mode) || (has(self.objectLockEnabled) && self.objectLockEnabled)",
            "objectLockRetention needs objectLockEnabled: true",
        ),
        (
            "!has(self.objectLockEnabled) || !self.objectLockEnabled || !has(self.versioning) || self.versioning == 'Enabled'",
            "versioning cannot be Suspended with objectLockEnabled",
        ),
        (
            "!has(self.replication) || size(self.replication.rules) == 0 || (has(self.versioning) && self.versioning == 'Enabled')",
            "replication needs versioning: Enabled",
        ),
    ])))]
    pub struct BucketParameters {
        /// The bucket's region. It cannot be changed.
        #[schemars(length(max = 32), pattern(REGION), extend("x-kubernetes-validations" = fixed("region")))]
        pub region: String,
        /// The bucket's tags. Others are removed, apart from aws:* and the ProviderConfig's ignoreTags.
        #[schemars(extend("maxProperties" = 50, "additionalProperties" = text(256), "x-kubernetes-validations" = tag_rules()))]
        pub tags: Option<Tags>,
        /// Lets deletion destroy every object and version in the bucket first. Default: false.
        pub force_destroy: Option<bool>,
        /// Turns on Object Lock, and versioning with it. S3 can never turn it off.
        #[schemars(extend("x-kubernetes-validations" = rules(&[("self || !oldSelf", "S3 cannot turn Object Lock off")])))]
        pub object_lock_enabled: Option<bool>,
        /// The default retention of new objects; {} means none. Leaving it out later does not lift it.
        pub object_lock_retention: Option<Retention>,
        /// Whether S3 keeps old versions. Leaving it out later does not suspend it.
        #[schemars(extend("enum" = ["Enabled", "Suspended"]))]
        pub versioning: Option<String>,
        /// The default encryption of new objects. Leaving it out later does not lift it.
        pub encryption: Option<Encryption>,
        /// Block Public Access. Leaving it or a flag out later does not lift it.
        pub public_access_block: Option<PublicAccessBlock>,
        /// Who owns uploaded objects. BucketOwnerEnforced, S3's default, turns ACLs off.
        #[schemars(extend("enum" = ["BucketOwnerEnforced", "BucketOwnerPreferred", "ObjectWriter"]))]
        pub object_ownership: Option<String>,
        /// The bucket policy as JSON text; "" means no policy. $(self) stands for this bucket's ARN.
        #[schemars(length(max = 65536))]
        pub policy: Option<String>,
        /// Every lifecycle rule; [] means none.
        #[schemars(length(max = 1000), extend("x-kubernetes-list-type" = "map", "x-kubernetes-list-map-keys" = ["id"]))]
        pub lifecycle_rules: Option<Vec<LifecycleRule>>,
        /// Every CORS rule, in the order that S3 tries them; [] means none.
        #[schemars(length(max = 100))]
        pub cors_rules: Option<Vec<CorsRule>>,
        /// Static website hosting; {} means none.
        pub website: Option<Website>,
        /// Server access logging; {} means none.
        pub logging: Option<Logging>,
        /// Replication to other buckets.
        pub replication: Option<Replication>,
        /// Where S3 sends events.
        pub notifications: Option<Notifications>,
        #[serde(default, skip_serializing)]
        #[schemars(skip)]
        pub arns: BTreeMap<String, String>,
    }

    #[schemars(extend("x-kubernetes-validations" = rules(&[(
        &format!("{} == (has(self.mode) ? 1 : 0)", count_set(&["days", "years"])),
        "set mode and exactly one of days, years",
    )])))]
    pub struct Retention {
        /// Nobody can shorten COMPLIANCE retention; GOVERNANCE yields to a special permission.
        #[schemars(extend("enum" = ["GOVERNANCE", "COMPLIANCE"]))]
        pub mode: Option<String>,
        /// The period in days.
        #[schemars(range(min = 1, max = 36500))]
        pub days: Option<i32>,
        /// The period in years.
        #[schemars(range(min = 1, max = 100))]
        pub years: Option<i32>,
    }

    #[schemars(extend("x-kubernetes-validations" = rules(&[
        ("!(has(self.kmsKeyId) || has(self.kmsKeyIdRef) || has(self.kmsKeyIdSelector)) || self.sseAlgorithm != 'AES256'", "kmsKeyId needs sseAlgorithm aws:kms or aws:kms:dsse"),
    ])))]
    pub struct Encryption {
        /// AES256 uses S3's own keys.
        #[schemars(extend("enum" = ["AES256", "aws:kms", "aws:kms:dsse"]))]
        pub sse_algorithm: String,
        /// The KMS key's ARN, id or alias. Default: the key that AWS manages for S3.
        #[schemars(length(min = 1, max = 2048))]
        pub kms_key_id: Option<String>,
        /// Uses a bucket key, which saves calls to KMS.
        pub bucket_key_enabled: Option<bool>,
    }

    pub struct PublicAccessBlock {
        /// Refuses new public ACLs.
        pub block_public_acls: Option<bool>,
        /// Disregards existing public ACLs.
        pub ignore_public_acls: Option<bool>,
        /// Refuses a new public policy.
        pub block_public_policy: Option<bool>,
        /// Keeps an existing public policy from admitting anyone outside the account.
        pub restrict_public_buckets: Option<bool>,
    }

    #[schemars(extend("x-kubernetes-validations" = rules(&[(
        "has(self.expiration) || has(self.transitions) || has(self.noncurrentVersionExpiration) || has(self.noncurrentVersionTransitions) || has(self.abortIncompleteMultipartUpload)",
        "a lifecycle rule needs an expiration, a transition or abortIncompleteMultipartUpload",
    )])))]
    pub struct LifecycleRule {
        /// The rule's name.
        #[schemars(length(min = 1, max = 255))]
        pub id: String,
        /// Whether the rule acts. Default: Enabled.
        #[schemars(extend("enum" = ["Enabled", "Disabled"]))]
        pub status: Option<String>,
        /// The objects that the rule covers. Default: all.
        pub filter: Option<LifecycleFilter>,
        /// Moves current versions to other storage classes.
        #[schemars(length(max = 6))]
        pub transitions: Option<Vec<Transition>>,
        /// Deletes current versions.
        pub expiration: Option<Expiration>,
        /// Moves old versions to other storage classes.
        #[schemars(length(max = 6))]
        pub noncurrent_version_transitions: Option<Vec<NoncurrentTransition>>,
        /// Deletes old versions.
        pub noncurrent_version_expiration: Option<NoncurrentExpiration>,
        /// Deletes the parts of uploads that were never finished.
        pub abort_incomplete_multipart_upload: Option<AbortUpload>,
    }

    pub struct LifecycleFilter {
        /// Only keys that start with this.
        #[schemars(length(max = 1024))]
        pub prefix: Option<String>,
        /// Only objects that have all of these tags.
        #[schemars(extend("maxProperties" = 10, "additionalProperties" = text(256)))]
        pub tags: Option<Tags>,
        /// Only objects larger than this many bytes.
        #[schemars(range(min = 0))]
        pub object_size_greater_than: Option<i64>,
        /// Only objects smaller than this many bytes.
        #[schemars(range(min = 1))]
        pub object_size_less_than: Option<i64>,
    }

    #[schemars(extend("x-kubernetes-validations" = exactly_one_of(&["days", "date"])))]
    pub struct Transition {
        /// Days after the object's creation.
        #[schemars(range(min = 0))]
        pub days: Option<i32>,
        /// A day, as YYYY-MM-DD.
        #[schemars(length(max = 10), pattern(DATE))]
        pub date: Option<String>,
        /// The class to move to.
        #[schemars(extend("enum" = TRANSITION_CLASSES))]
        pub storage_class: String,
    }

    #[schemars(extend("x-kubernetes-validations" = exactly_one_of(&["days", "date", "expiredObjectDeleteMarker"])))]
    pub struct Expiration {
        /// Days after the object's creation.
        #[schemars(range(min = 1))]
        pub days: Option<i32>,
        /// A day, as YYYY-MM-DD.
        #[schemars(length(max = 10), pattern(DATE))]
        pub date: Option<String>,
        /// Removes delete markers that have no version left.
        pub expired_object_delete_marker: Option<bool>,
    }

    pub struct NoncurrentTransition {
        /// Days after a newer version replaced it.
        #[schemars(range(min = 0))]
        pub noncurrent_days: i32,
        /// Spares this many of the newest old versions.
        #[schemars(range(min = 1, max = 100))]
        pub newer_noncurrent_versions: Option<i32>,
        /// The class to move to.
        #[schemars(extend("enum" = TRANSITION_CLASSES))]
        pub storage_class: String,
    }

    pub struct NoncurrentExpiration {
        /// Days after a newer version replaced it.
        #[schemars(range(min = 1))]
        pub noncurrent_days: i32,
        /// Spares this many of the newest old versions.
        #[schemars(range(min = 1, max = 100))]
        pub newer_noncurrent_versions: Option<i32>,
    }

    pub struct AbortUpload {
        /// Days after the upload began.
        #[schemars(range(min = 1))]
        pub days_after_initiation: i32,
    }

    pub struct CorsRule {
        /// The rule's name.
        #[schemars(length(min = 1, max = 255))]
        pub id: Option<String>,
        /// The origins that may call, each with one * at most.
        #[schemars(length(min = 1, max = 500), extend("items" = text(2048)))]
        pub allowed_origins: Vec<String>,
        /// The methods that they may use.
        #[schemars(length(min = 1, max = 5), extend("items" = json!({"type": "string", "enum": ["GET", "PUT", "POST", "DELETE", "HEAD"]})))]
        pub allowed_methods: Vec<String>,
        /// The request headers that they may send.
        #[schemars(length(max = 500), extend("items" = text(256)))]
        pub allowed_headers: Option<Vec<String>>,
        /// The response headers that they may read.
        #[schemars(length(max = 500), extend("items" = text(256)))]
        pub expose_headers: Option<Vec<String>>,
        /// How long a browser may keep the preflight answer.
        #[schemars(range(min = 0))]
        pub max_age_seconds: Option<i32>,
    }

    #[schemars(extend("x-kubernetes-validations" = rules(&[
        ("!has(self.redirectAllRequestsTo) || !has(self.indexDocument)", "set either redirectAllRequestsTo or indexDocument"),
        ("has(self.indexDocument) || !(has(self.errorDocument) || has(self.routingRules))", "errorDocument and routingRules need indexDocument"),
    ])))]
    pub struct Website {
        /// The name that is served for a folder, such as index.html.
        #[schemars(length(min = 1, max = 1024))]
        pub index_document: Option<String>,
        /// The key that is served for a 4xx error.
        #[schemars(length(min = 1, max = 1024))]
        pub error_document: Option<String>,
        /// Redirects every request to another host.
        pub redirect_all_requests_to: Option<RedirectAll>,
        /// Redirects some requests; the first match wins.
        #[schemars(length(max = 50))]
        pub routing_rules: Option<Vec<RoutingRule>>,
    }

    pub struct RedirectAll {
        /// The host to redirect to.
        #[schemars(length(min = 1, max = 1024))]
        pub host_name: String,
        /// Default: the request's own.
        #[schemars(extend("enum" = ["http", "https"]))]
        pub protocol: Option<String>,
    }

    pub struct RoutingRule {
        /// The requests to redirect. Default: all.
        pub condition: Option<RoutingCondition>,
        /// Where to send them.
        pub redirect: RoutingRedirect,
    }

    pub struct RoutingCondition {
        /// Keys that start with this.
        #[schemars(length(max = 1024))]
        pub key_prefix_equals: Option<String>,
        /// Requests that would get this status.
        #[schemars(range(min = 400, max = 599))]
        pub http_error_code_returned_equals: Option<i32>,
    }

    #[schemars(extend("minProperties" = 1, "x-kubernetes-validations" = rules(&[
        ("!has(self.replaceKeyWith) || !has(self.replaceKeyPrefixWith)", "set either replaceKeyWith or replaceKeyPrefixWith"),
    ])))]
    pub struct RoutingRedirect {
        /// The host to redirect to.
        #[schemars(length(min = 1, max = 1024))]
        pub host_name: Option<String>,
        /// Default: the request's own.
        #[schemars(extend("enum" = ["http", "https"]))]
        pub protocol: Option<String>,
        /// The redirect's status. Default: 301.
        #[schemars(range(min = 301, max = 308))]
        pub http_redirect_code: Option<i32>,
        /// Replaces the matched prefix.
        #[schemars(length(max = 1024))]
        pub replace_key_prefix_with: Option<String>,
        /// Replaces the whole key.
        #[schemars(length(max = 1024))]
        pub replace_key_with: Option<String>,
    }

    #[schemars(extend("x-kubernetes-validations" = rules(&[
        ("!has(self.targetPrefix) || has(self.targetBucket) || has(self.targetBucketRef) || has(self.targetBucketSelector)", "targetPrefix needs targetBucket or targetBucketRef"),
    ])))]
    pub struct Logging {
        /// The name of the bucket that receives the logs.
        #[schemars(length(min = 3, max = 255))]
        pub target_bucket: Option<String>,

        /// What the logs' keys start with.
        #[schemars(length(max = 1024))]
        pub target_prefix: Option<String>,
    }

    #[schemars(extend("x-kubernetes-validations" = rules(&[("has(self.role) || has(self.roleRef) || has(self.roleSelector) || size(self.rules) == 0", "replication rules need role")])))]
    pub struct Replication {
        /// The ARN of the IAM role that S3 replicates with.
        #[schemars(length(max = 2048), pattern(ARN))]
        pub role: Option<String>,
        /// Every replication rule; [] means none.
        #[schemars(length(max = 1000), extend("x-kubernetes-list-type" = "map", "x-kubernetes-list-map-keys" = ["id"]))]
        pub rules: Vec<ReplicationRule>,
    }

    pub struct ReplicationRule {
        /// The rule's name.
        #[schemars(length(min = 1, max = 255))]
        pub id: String,
        /// Whether the rule acts. Default: Enabled.
        #[schemars(extend("enum" = ["Enabled", "Disabled"]))]
        pub status: Option<String>,
        /// Where rules overlap, the highest wins. Each rule needs its own. Default: earlier rules win.
        #[schemars(range(min = 0))]
        pub priority: Option<i32>,
        /// The objects to replicate. Default: all.
        pub filter: Option<ReplicationFilter>,
        /// Replicates delete markers too. Default: false.
        pub delete_marker_replication: Option<bool>,
        /// Where the copies go.
        pub destination: Destination,
    }

    pub struct ReplicationFilter {
        /// Only keys that start with this.
        #[schemars(length(max = 1024))]
        pub prefix: Option<String>,
        /// Only objects that have all of these tags.
        #[schemars(extend("maxProperties" = 10, "additionalProperties" = text(256)))]
        pub tags: Option<Tags>,
    }

    pub struct Destination {
        /// The destination bucket's name or ARN.
        #[schemars(length(min = 3, max = 2048))]
        pub bucket: String,
        /// The account that owns the destination bucket, and with it the copies.
        #[schemars(length(max = 12), pattern(r"^[0-9]{12}$"))]
        pub account: Option<String>,
        /// The copies' storage class. Default: the source's.
        #[schemars(extend("enum" = ["STANDARD", "REDUCED_REDUNDANCY", "STANDARD_IA", "ONEZONE_IA", "INTELLIGENT_TIERING", "GLACIER_IR", "GLACIER", "DEEP_ARCHIVE"]))]
        pub storage_class: Option<String>,
        /// The ARN of the KMS key for the copies, in their region. With it, objects encrypted by KMS are replicated too.
        #[schemars(length(max = 2048), pattern(ARN))]
        pub replica_kms_key_id: Option<String>,
        /// Turns on Replication Time Control and its metrics. Default: false.
        pub replication_time: Option<bool>,
    }

    pub struct Notifications {
        /// Sends every event to EventBridge.
        pub event_bridge_enabled: Option<bool>,
        /// Every SQS destination; [] means none.
        #[schemars(length(max = 100))]
        pub queue_configurations: Option<Vec<QueueNotification>>,
        /// Every SNS destination; [] means none.
        #[schemars(length(max = 100))]
        pub topic_configurations: Option<Vec<TopicNotification>>,
        /// Every Lambda destination; [] means none.
        #[schemars(length(max = 100))]
        pub lambda_function_configurations: Option<Vec<LambdaNotification>>,
    }

    pub struct QueueNotification {
        /// The queue's ARN.
        #[schemars(length(max = 2048), pattern(ARN))]
        pub queue_arn: String,
        #[serde(flatten)]
        pub trigger: Trigger,
    }

    pub struct TopicNotification {
        /// The topic's ARN.
        #[schemars(length(max = 2048), pattern(ARN))]
        pub topic_arn: String,
        #[serde(flatten)]
        pub trigger: Trigger,
    }

    pub struct LambdaNotification {
        /// The function's ARN.
        #[schemars(length(max = 2048), pattern(ARN))]
        pub lambda_function_arn: String,
        #[serde(flatten)]
        pub trigger: Trigger,
    }

    pub struct Trigger {
        /// The configuration's name. Default: one that S3 picks.
        #[schemars(length(min = 1, max = 255))]
        pub id: Option<String>,
        /// The events to send, such as s3:ObjectCreated:*.
        #[schemars(length(min = 1, max = 50), extend("items" = matching(128, "^s3:")))]
        pub events: Vec<String>,
        /// The keys to send them for. Default: all.
        pub filter: Option<KeyFilter>,
    }

    pub struct KeyFilter {
        /// Only keys that start with this.
        #[schemars(length(max = 1024))]
        pub prefix: Option<String>,
        /// Only keys that end with this.
        #[schemars(length(max = 1024))]
        pub suffix: Option<String>,
    }

    pub struct BucketFacts {
        /// The bucket's ARN.
        pub arn: Option<String>,
        /// The bucket's region.
        pub region: Option<String>,
        /// The bucket's global host name.
        pub bucket_domain_name: Option<String>,
        /// The bucket's host name in its region.
        pub bucket_regional_domain_name: Option<String>,
        /// The KMS key that encrypts new objects, as last read while encryption was declared.
        pub kms_key_id: Option<String>,
        /// The keys that it had before. Older objects may need them, so their Keys are not deleted.
        pub former_kms_key_ids: Option<Vec<String>>,
    }
);
