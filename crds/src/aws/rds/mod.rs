//! The `rds.aws.windlass.dev` group, and the fields that its two kinds share.

pub mod cluster;
pub mod instance;

use std::collections::BTreeMap;

use serde_json::Value;

use super::ARN;
use super::common::{GROUP_ID, Regional, SUBNET_ID};
use crate::schema::{OBJECT_NAME, matching, rules, text};

const GROUP_NAME: &str = r"^[A-Za-z0-9][-A-Za-z0-9_.: ]*$";
const WEEKLY_WINDOW: &str = r"^[A-Za-z]{3}:[0-2][0-9]:[0-5][0-9]-[A-Za-z]{3}:[0-2][0-9]:[0-5][0-9]$";

pub type ParameterValues = BTreeMap<String, String>;

/// The rules of [`Database`], followed by a kind's own.
fn rules_with(own: &[(&str, &str)]) -> Value {
    let shared = [
        (
            "!has(self.subnetGroupName) || !(has(self.subnetIds) || has(self.subnetIdRefs) || has(self.subnetIdSelector))",
            "set either subnetGroupName or the subnets",
        ),
        ("!has(self.parameters) || !has(self.parameterGroupName)", "set either parameters or parameterGroupName"),
        ("!has(self.parameters) || has(self.engineVersion)", "parameters needs engineVersion"),
        (
            "!has(self.passwordSecretRef) || !has(self.manageMasterUserPassword) || !self.manageMasterUserPassword",
            "set either passwordSecretRef or manageMasterUserPassword",
        ),
        (
            "!has(self.storageEncrypted) || self.storageEncrypted || !(has(self.kmsKeyId) || has(self.kmsKeyIdRef) || has(self.kmsKeyIdSelector))",
            "a key needs storageEncrypted: true",
        ),
    ];
    rules(&[&shared, own].concat())
}

objects!(
    pub struct Database {
        #[serde(flatten)]
        pub regional: Regional,
        /// The engine, such as postgres for a DBInstance or aurora-postgresql for a DBCluster. It cannot be changed.
        #[schemars(length(max = 35), pattern(r"^[a-z][-a-z0-9]*$"))]
        pub engine: String,
        /// A major version, such as "17" or "8.0", or a full one. A newer minor version is not drift.
        #[schemars(length(max = 64), pattern(r"^[0-9][-A-Za-z0-9_.]*$"))]
        pub engine_version: Option<String>,
        /// Lets engineVersion move to another major version, which cannot be undone. Default: false.
        pub allow_major_version_upgrade: Option<bool>,
        /// Applies changes at once, including all that are pending. Default: false, so a restart waits for the maintenance window.
        pub apply_immediately: Option<bool>,
        /// Whether it gets paid Extended Support when standard support ends, which is the default.
        #[schemars(extend("enum" = ["open-source-rds-extended-support", "open-source-rds-extended-support-disabled"]))]
        pub engine_lifecycle_support: Option<String>,
        /// The first database. It cannot be changed.
        #[schemars(length(max = 64), pattern(r"^[A-Za-z][A-Za-z0-9_$]*$"))]
        pub database_name: Option<String>,
        /// The master user. It cannot be changed. Default: postgres for PostgreSQL, otherwise admin.
        #[schemars(length(max = 128), pattern(r"^[A-Za-z][A-Za-z0-9_$#]*$"))]
        pub username: Option<String>,
        /// The master user's password. Default: Windlass generates one.
        pub password_secret_ref: Option<PasswordRef>,
        /// Lets AWS keep and rotate the password in Secrets Manager. Default: false.
        pub manage_master_user_password: Option<bool>,
        /// The key of the secret that AWS manages. It cannot be changed while AWS does.
        #[schemars(length(min = 1, max = 2048))]
        pub master_user_secret_kms_key_id: Option<String>,
        /// It cannot be changed. Default: true.
        pub storage_encrypted: Option<bool>,
        /// The key that encrypts the storage. It cannot be changed. Default: aws/rds.
        #[schemars(length(min = 1, max = 2048))]
        pub kms_key_id: Option<String>,
        /// Subnets in at least two zones, for a subnet group that belongs to this object.
        #[schemars(length(min = 1, max = 20), extend("items" = matching(32, SUBNET_ID)))]
        pub subnet_ids: Option<Vec<String>>,
        /// An existing subnet group. It cannot be changed. Default: that of the default VPC.
        #[schemars(length(max = 255), pattern(GROUP_NAME))]
        pub subnet_group_name: Option<String>,
        /// Default: the VPC's default group. Leaving it out later does not change it.
        #[schemars(length(min = 1, max = 16), extend("items" = matching(32, GROUP_ID)))]
        pub security_group_ids: Option<Vec<String>>,
        /// Default: the engine's. A change restarts the database at once, so it needs applyImmediately.
        #[schemars(range(min = 1150, max = 65535))]
        pub port: Option<i32>,
        /// Default: IPV4. A change needs applyImmediately.
        #[schemars(extend("enum" = ["IPV4", "DUAL"]))]
        pub network_type: Option<String>,
        /// The engine's settings, for a parameter group that belongs to this object. All others have their defaults.
        #[schemars(extend("maxProperties" = 500, "additionalProperties" = text(4096)))]
        pub parameters: Option<ParameterValues>,
        /// An existing parameter group. Leaving it out later does not change it.
        #[schemars(length(max = 255), pattern(GROUP_NAME))]
        pub parameter_group_name: Option<String>,
        /// How many days automated backups are kept. Default: 7. Leaving it out later never shortens it.
        #[schemars(range(min = 0, max = 35))]
        pub backup_retention_period: Option<i32>,
        /// The daily time for backups in UTC, such as 03:00-04:00.
        #[schemars(length(max = 11), pattern(r"^[0-2][0-9]:[0-5][0-9]-[0-2][0-9]:[0-5][0-9]$"))]
        pub preferred_backup_window: Option<String>,
        /// The weekly time for maintenance in UTC, such as sun:05:00-sun:06:00.
        #[schemars(length(max = 19), pattern(WEEKLY_WINDOW))]
        pub preferred_maintenance_window: Option<String>,
        /// Snapshots get the tags, including the owner tag that keeps other namespaces from restoring them. Default: true.
        pub copy_tags_to_snapshot: Option<bool>,
        /// Lets IAM identities sign in. Default: false.
        pub iam_database_authentication_enabled: Option<bool>,
        /// Every log that goes to CloudWatch, such as postgresql or slowquery.
        #[schemars(length(max = 10), extend("items" = text(32)))]
        pub cloudwatch_logs_exports: Option<Vec<String>>,
        /// Creates the database from a snapshot. It never replaces one that exists.
        pub restore_from: Option<RestoreFrom>,
        /// Makes AWS refuse to delete the database. Leaving it out later does not lift that.
        pub deletion_protection: Option<bool>,
        /// Lets Windlass delete the database when this object is deleted. Default: false.
        pub force_destroy: Option<bool>,
        /// Deletes the database without a final snapshot. Default: false.
        pub skip_final_snapshot: Option<bool>,
        /// Deletes the automated backups with the database. Default: false, so they stay until they expire.
        pub delete_automated_backups: Option<bool>,
    }

    pub struct PasswordRef {
        /// A Secret in this namespace.
        #[schemars(length(max = 253), pattern(OBJECT_NAME))]
        pub name: String,
        /// The key in that Secret. Default: password.
        #[schemars(length(min = 1, max = 253))]
        pub key: Option<String>,
        /// A database that is adopted has this password already, so Windlass only stores it. Default: false.
        pub already_set: Option<bool>,
    }

    pub struct RestoreFrom {
        /// The snapshot's name or ARN.
        #[schemars(length(max = 512), pattern(r"^[A-Za-z][-A-Za-z0-9:]*$"))]
        pub snapshot: String,
    }

    pub struct Server {
        /// Such as db.t4g.micro, or db.serverless for Aurora Serverless v2.
        #[schemars(length(max = 64), pattern(r"^db\.[-a-z0-9.]+$"))]
        pub instance_class: String,
        /// It cannot be changed. Default: AWS chooses.
        #[schemars(length(min = 1, max = 32))]
        pub availability_zone: Option<String>,
        /// Gives it a public address. Default: false.
        pub publicly_accessible: Option<bool>,
        /// Lets AWS install minor versions in the maintenance window. Default: true.
        pub auto_minor_version_upgrade: Option<bool>,
        /// The authority that signs its certificate, such as rds-ca-rsa2048-g1.
        #[schemars(length(min = 1, max = 64))]
        pub ca_certificate_identifier: Option<String>,
        /// The seconds between Enhanced Monitoring's samples. Default: 0, which is off.
        #[schemars(extend("enum" = [0, 1, 5, 10, 15, 30, 60]))]
        pub monitoring_interval: Option<i32>,
        /// The role that Enhanced Monitoring writes with.
        #[schemars(length(max = 2048), pattern(ARN))]
        pub monitoring_role_arn: Option<String>,
        /// Default: false.
        pub performance_insights_enabled: Option<bool>,
        /// The key of Performance Insights. It cannot be changed once it is in use.
        #[schemars(length(min = 1, max = 2048))]
        pub performance_insights_kms_key_id: Option<String>,
        /// In days: 7, 731, or a multiple of 31. Default: 7.
        #[schemars(range(min = 7, max = 731))]
        pub performance_insights_retention_period: Option<i32>,
    }

    pub struct DatabaseFacts {
        /// Its ARN.
        pub arn: Option<String>,
        /// The id that IAM policies for signing in name.
        pub resource_id: Option<String>,
        /// AWS's status, such as available.
        pub status: Option<String>,
        /// The host name to connect to.
        pub host: Option<String>,
        /// The port to connect to.
        pub port: Option<i32>,
        /// The version that it runs.
        pub engine_version: Option<String>,
        /// The changes that AWS has accepted and not made yet, by field.
        pub pending_changes: Option<BTreeMap<String, String>>,
        /// Some parameters take effect only after a reboot, which Windlass never starts.
        pub reboot_required: Option<bool>,
        /// Whether Windlass knows the password, and so writes it to the connection Secret.
        pub password_known: Option<bool>,
        /// The secret in which AWS manages the password.
        pub master_user_secret_arn: Option<String>,
        /// The ARN of the key that encrypts it.
        pub kms_key_id: Option<String>,
        /// The keys of its managed password and of Performance Insights.
        pub other_kms_key_ids: Option<Vec<String>>,
        /// Its subnet group.
        pub subnet_group_name: Option<String>,
        /// Its parameter group.
        pub parameter_group_name: Option<String>,
        /// Whether AWS refuses to delete it.
        pub deletion_protection: Option<bool>,
    }
);
