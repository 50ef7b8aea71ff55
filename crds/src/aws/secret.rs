use std::collections::BTreeMap;

use super::common::{ARNS, FUNCTION, KEY, Regional};
use super::{ARN, REGION};
use crate::schema::{OBJECT_NAME, rules};

managed!("secretsmanager.aws.windlass.dev", "Secret", "secrets", "A secret in AWS Secrets Manager.";
limited: {replicas: &["replicas"]};
columns: [("ARN", ".status.atProvider.arn")];
references: [
    Reference::one("kmsKeyId", KEY).attaches(),
    Reference::one("replicas.kmsKeyId", KEY).across_regions().attaches(),
    Reference::one("rotation.lambdaArn", FUNCTION).of_type(crate::reference::NO_KIND).late().attaches(),
    ARNS.late(),
]);

objects!(
    #[schemars(extend("x-kubernetes-validations" = rules(&[(
        "!has(self.valueFrom) || !has(self.rotation)",
        "set either valueFrom or rotation: each would overwrite the other's value",
    )])))]
    pub struct Parameters {
        #[serde(flatten)]
        pub common: Regional,
        /// Where the value comes from. Left out, the value is neither read nor written.
        pub value_from: Option<ValueFrom>,
        /// What the secret is for.
        #[schemars(length(max = 2048))]
        pub description: Option<String>,
        /// The KMS key that encrypts the value; "" means aws/secretsmanager. Leaving it out later keeps the key.
        #[schemars(length(max = 2048))]
        pub kms_key_id: Option<String>,
        /// The resource policy as JSON text; "" means none. $(self) stands for this secret's ARN.
        #[schemars(length(max = 65536))]
        pub policy: Option<String>,
        /// Has AWS refuse a policy that gives broad access. Default: true.
        pub block_public_policy: Option<bool>,
        /// The other regions that hold a copy. Copies that are not listed are deleted.
        #[schemars(length(max = 64), extend("x-kubernetes-list-type" = "map", "x-kubernetes-list-map-keys" = ["region"]))]
        pub replicas: Option<Vec<Replica>>,
        /// Has a Lambda function replace the value on a schedule. Leaving it out later turns rotation off.
        pub rotation: Option<Rotation>,
        /// How long a deleted secret can be restored: 7 to 30 days, or 0 for not at all. Default: 30.
        #[schemars(range(min = 0, max = 30), extend("x-kubernetes-validations" = rules(&[(
            "self == 0 || self >= 7",
            "give 7 to 30 days, or 0 to delete without recovery",
        )])))]
        pub recovery_window_days: Option<i32>,
        /// Lets deletion go ahead although the secret holds a value that the cluster has no copy of. Default: false.
        pub force_destroy: Option<bool>,
        #[serde(default, skip_serializing)]
        #[schemars(skip)]
        pub arns: BTreeMap<String, String>,
    }

    #[schemars(extend("x-kubernetes-validations" = rules(&[(
        "!has(self.binary) || !self.binary || has(self.secretRef.key)",
        "binary needs secretRef.key",
    )])))]
    pub struct ValueFrom {
        /// A Kubernetes Secret in this object's namespace.
        pub secret_ref: Source,
        /// Stores the value as SecretBinary even if it is text. Default: false.
        pub binary: Option<bool>,
    }

    pub struct Source {
        /// The Kubernetes Secret's name.
        #[schemars(length(max = 253), pattern(OBJECT_NAME))]
        pub name: String,
        /// The key whose value is stored. Left out, all keys are stored as one JSON object.
        #[schemars(length(min = 1, max = 253))]
        pub key: Option<String>,
    }

    pub struct Replica {
        /// The replica's region.
        #[schemars(length(max = 32), pattern(REGION))]
        pub region: String,
        /// The ARN of a KMS key or alias in that region. It cannot be changed. Default: aws/secretsmanager.
        #[schemars(length(max = 2048), pattern(ARN))]
        pub kms_key_id: Option<String>,
    }

    pub struct Rotation {
        /// The rotation function.
        #[schemars(length(max = 2048), pattern(ARN))]
        pub lambda_arn: String,
        /// When to rotate, such as rate(30 days) or cron(0 4 ? * SUN *).
        #[schemars(length(max = 256), pattern(r"^(rate|cron)\([-0-9A-Za-z#?*/, ]+\)$"))]
        pub schedule: String,
        /// The length of the rotation window, such as 3h.
        #[schemars(length(max = 3), pattern(r"^[0-9]+h$"))]
        pub duration: Option<String>,
        /// Rotates once when rotation is turned on, without waiting for the schedule. Default: false.
        pub rotate_immediately: Option<bool>,
    }

    pub struct Facts {
        /// The secret's ARN, which ends in six characters that AWS picks.
        pub arn: Option<String>,
        /// The id of the current version. There is none while the secret has no value.
        pub version_id: Option<String>,
        /// The KMS key in use, unless that is aws/secretsmanager.
        pub kms_key_id: Option<String>,
        /// The same for its replicas.
        pub replica_kms_key_ids: Option<Vec<String>>,
    }
);
