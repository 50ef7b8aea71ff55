use std::collections::BTreeMap;

use super::common::{ARNS, KEY, Regional};
use crate::schema::{fixed, matching, rules};

managed!("kms.aws.windlass.dev", "Key", "keys", "A KMS key with its aliases, or a replica of a multi-Region key.";
limited: {member_names: &[("aliases", ALIAS)]};
columns: [("State", ".status.atProvider.keyState"), ("ARN", ".status.atProvider.arn")];
references: [Reference::one("primaryKeyArn", KEY).across_regions().attaches(), ARNS.late()]);

/// How the name of every alias starts.
pub const ALIAS: &str = "alias/";

const KEY_SPECS: [&str; 20] = [
    "SYMMETRIC_DEFAULT",
    "HMAC_224",
    "HMAC_256",
    "HMAC_384",
    "HMAC_512",
    "RSA_2048",
    "RSA_3072",
    "RSA_4096",
    "ECC_NIST_P256",
    "ECC_NIST_P384",
    "ECC_NIST_P521",
    "ECC_NIST_EDWARDS25519",
    "ECC_SECG_P256K1",
    "ML_DSA_44",
    "ML_DSA_65",
    "ML_DSA_87",
    "ML_KEM_512",
    "ML_KEM_768",
    "ML_KEM_1024",
    "SM2",
];
const KEY_USAGES: [&str; 5] =
    ["ENCRYPT_DECRYPT", "SIGN_VERIFY", "GENERATE_VERIFY_MAC", "KEY_AGREEMENT", "ENCAPSULATE_DECAPSULATE"];

objects!(
    #[schemars(extend("x-kubernetes-validations" = rules(&[
        (
            "!has(self.keySpec) || self.keySpec == 'SYMMETRIC_DEFAULT' || !has(self.enableRotation) || !self.enableRotation",
            "KMS rotates only a key with the keySpec SYMMETRIC_DEFAULT; remove enableRotation",
        ),
        (
            "!has(self.rotationPeriodDays) || (has(self.enableRotation) && self.enableRotation)",
            "rotationPeriodDays needs enableRotation: true",
        ),
        (
            "!(has(self.primaryKeyArn) || has(self.primaryKeyArnRef) || has(self.primaryKeyArnSelector)) || !(has(self.keySpec) || has(self.keyUsage) || has(self.multiRegion) || has(self.enableRotation))",
            "a replica takes keySpec, keyUsage, multiRegion and enableRotation from its primary key; set them there",
        ),
    ])))]
    pub struct Parameters {
        #[serde(flatten)]
        pub common: Regional,
        /// What the key is for.
        #[schemars(length(max = 8192))]
        pub description: Option<String>,
        /// All of the key's aliases, such as alias/shop. An alias of another key is never taken.
        #[schemars(length(max = 50), extend("items" = matching(256, "^alias/[-A-Za-z0-9/_]+$"), "x-kubernetes-list-type" = "set"))]
        pub aliases: Option<Vec<String>>,
        /// The key policy as JSON text. Default: KMS's, which leaves access to the account's IAM policies. Leaving it out later does not bring that back.
        #[schemars(length(min = 1, max = 65536))]
        pub policy: Option<String>,
        /// Whether the key can be used. Default: true, which is enforced too.
        pub enabled: Option<bool>,
        /// Has KMS rotate the key material. Leaving it out later does not lift it.
        pub enable_rotation: Option<bool>,
        /// The days between rotations. Default: 365.
        #[schemars(range(min = 90, max = 2560))]
        pub rotation_period_days: Option<i32>,
        /// The type of key. It cannot be changed. Default: SYMMETRIC_DEFAULT.
        #[schemars(extend("enum" = KEY_SPECS, "x-kubernetes-validations" = fixed("keySpec")))]
        pub key_spec: Option<String>,
        /// What the key does. It cannot be changed. Default: ENCRYPT_DECRYPT for SYMMETRIC_DEFAULT. Any other keySpec needs it.
        #[schemars(extend("enum" = KEY_USAGES, "x-kubernetes-validations" = fixed("keyUsage")))]
        pub key_usage: Option<String>,
        /// Lets the key have replicas in other regions. It cannot be changed. Default: false.
        #[schemars(extend("x-kubernetes-validations" = fixed("multiRegion")))]
        pub multi_region: Option<bool>,
        /// Makes this key a replica of that multi-Region key.
        #[schemars(length(max = 2048), pattern(r"^arn:[-a-z]+:kms:[-a-z0-9]+:[0-9]{12}:key/mrk-[-0-9a-f]+$"))]
        pub primary_key_arn: Option<String>,
        /// For how many days a deletion can be cancelled. Default: 30.
        #[schemars(range(min = 7, max = 30))]
        pub deletion_window_days: Option<i32>,
        /// Lets deletion schedule the key's destruction, after which nothing that it has encrypted can be read. Default: false.
        pub force_destroy: Option<bool>,
        #[serde(default, skip_serializing)]
        #[schemars(skip)]
        pub arns: BTreeMap<String, String>,
    }

    pub struct Facts {
        /// The key's ARN.
        pub arn: Option<String>,
        /// The key's id.
        pub id: Option<String>,
        /// The state in KMS, such as Enabled or PendingDeletion.
        pub key_state: Option<String>,
        /// The key's id, ARN, aliases and their ARNs. The key is not deleted while another object names one of them.
        pub identifiers: Option<Vec<String>>,
    }
);
