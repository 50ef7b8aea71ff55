use super::{Database, DatabaseFacts, GROUP_NAME, ParameterValues, Server, rules_with};
use crate::aws::common::{GROUP, KEY, ROLE, SUBNET};
use crate::schema::{rules, text};

managed!("rds.aws.windlass.dev", "DBCluster", "dbclusters", "An Aurora cluster with its instances.";
limited: {part_names: &["instances.externalName"]};
columns: [("Version", ".status.atProvider.engineVersion"), ("Status", ".status.atProvider.status"), ("Host", ".status.atProvider.host")];
references: [
    Reference::one("kmsKeyId", KEY).attaches(),
    Reference::one("masterUserSecretKmsKeyId", KEY).attaches(),
    Reference::one("instances.performanceInsightsKmsKeyId", KEY).attaches(),
    Reference::one("instances.monitoringRoleArn", ROLE).attaches(),
    Reference::many("subnetIds", SUBNET).attaches(),
    Reference::many("securityGroupIds", GROUP).attaches(),
    Reference::literal("subnetGroupName").of_type("DBSubnetGroup").attaches(),
    Reference::literal("parameterGroupName").of_type("DBClusterParameterGroup").attaches(),
    Reference::literal("instances.parameterGroupName").of_type("DBParameterGroup").attaches(),
    Reference::literal("restoreFrom.snapshot").of_type("DBClusterSnapshot").attaches(),
]);

objects!(
    #[schemars(extend("x-kubernetes-validations" = rules_with(&[
        ("self.engine in ['aurora-postgresql', 'aurora-mysql']", "engine must be aurora-postgresql or aurora-mysql"),
        ("!has(self.backupRetentionPeriod) || self.backupRetentionPeriod > 0", "Aurora keeps backups for at least 1 day"),
        ("!has(self.instanceParameters) || has(self.engineVersion)", "instanceParameters needs engineVersion"),
        (
            "!has(self.instanceParameters) || !has(self.instances) || self.instances.all(it, !has(it.parameterGroupName))",
            "set either instanceParameters or the parameterGroupName of instances",
        ),
        (
            "has(self.serverlessV2Scaling) || !has(self.instances) || self.instances.all(it, it.instanceClass != 'db.serverless')",
            "an instance of class db.serverless needs serverlessV2Scaling",
        ),
    ])))]
    pub struct Parameters {
        #[serde(flatten)]
        pub database: Database,
        /// The instances. The first to be created is the writer. One that leaves the list is deleted once the others are available.
        #[schemars(length(max = 16), extend("x-kubernetes-list-type" = "map", "x-kubernetes-list-map-keys" = ["name"]))]
        pub instances: Option<Vec<Instance>>,
        /// The settings of every instance, for a second parameter group that belongs to this object.
        #[schemars(extend("maxProperties" = 500, "additionalProperties" = text(4096)))]
        pub instance_parameters: Option<ParameterValues>,
        /// The capacity of each instance of class db.serverless.
        pub serverless_v2_scaling: Option<ServerlessScaling>,
        /// aurora-iopt1 is I/O-Optimized. Default: aurora. Leaving it out later does not change it.
        #[schemars(extend("enum" = ["aurora", "aurora-iopt1"]))]
        pub storage_type: Option<String>,
        /// How many seconds Aurora MySQL can be wound back. Only a new cluster can turn it on.
        #[schemars(range(min = 0, max = 259200))]
        pub backtrack_window: Option<i64>,
        /// Serves the RDS Data API. Default: false.
        pub http_endpoint_enabled: Option<bool>,
    }

    pub struct Instance {
        /// Its name within the cluster. In AWS it is called <cluster>-<name>.
        #[schemars(length(max = 63), pattern(r"^[a-z0-9]+(-[a-z0-9]+)*$"))]
        pub name: String,
        /// Another name in AWS, such as that of an existing instance.
        #[schemars(length(max = 63), pattern(r"^[a-z][a-z0-9]*(-[a-z0-9]+)*$"))]
        pub external_name: Option<String>,
        #[serde(flatten)]
        pub server: Server,
        /// A failover prefers the lowest tier. Default: 1.
        #[schemars(range(min = 0, max = 15))]
        pub promotion_tier: Option<i32>,
        /// An existing parameter group for this instance.
        #[schemars(length(max = 255), pattern(GROUP_NAME))]
        pub parameter_group_name: Option<String>,
        /// The weekly time for this instance's maintenance in UTC.
        #[schemars(length(max = 19), pattern(super::WEEKLY_WINDOW))]
        pub preferred_maintenance_window: Option<String>,
    }

    #[schemars(extend("x-kubernetes-validations" = rules(&[
        ("self.minCapacity <= self.maxCapacity", "minCapacity cannot exceed maxCapacity"),
        ("!has(self.secondsUntilAutoPause) || self.minCapacity == 0.0", "secondsUntilAutoPause needs minCapacity: 0"),
    ])))]
    pub struct ServerlessScaling {
        /// In capacity units, in steps of 0.5. With 0, an idle instance pauses.
        #[schemars(range(min = 0, max = 256))]
        pub min_capacity: f64,
        /// In capacity units, in steps of 0.5.
        #[schemars(range(min = 0.5, max = 256))]
        pub max_capacity: f64,
        /// How long an instance is idle before it pauses. Default: 300.
        #[schemars(range(min = 300, max = 86400))]
        pub seconds_until_auto_pause: Option<i32>,
    }

    pub struct Facts {
        #[serde(flatten)]
        pub database: DatabaseFacts,
        /// The host name that spreads connections over the readers.
        pub reader_host: Option<String>,
        /// The writer's name in AWS.
        pub writer: Option<String>,
        /// The group that instanceParameters makes.
        pub instance_parameter_group_name: Option<String>,
        /// The status of each instance, by its name in AWS.
        pub instances: Option<std::collections::BTreeMap<String, String>>,
    }
);
