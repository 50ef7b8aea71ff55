use super::{Database, DatabaseFacts, GROUP_NAME, Server, rules_with};
use crate::aws::common::{GROUP, KEY, ROLE, SUBNET};

managed!("rds.aws.windlass.dev", "DBInstance", "dbinstances", "An RDS database that is not Aurora.";
columns: [("Version", ".status.atProvider.engineVersion"), ("Status", ".status.atProvider.status"), ("Host", ".status.atProvider.host")];
references: [
    Reference::one("kmsKeyId", KEY).attaches(),
    Reference::one("masterUserSecretKmsKeyId", KEY).attaches(),
    Reference::one("performanceInsightsKmsKeyId", KEY).attaches(),
    Reference::one("monitoringRoleArn", ROLE).attaches(),
    Reference::many("subnetIds", SUBNET).attaches(),
    Reference::many("securityGroupIds", GROUP).attaches(),
    Reference::literal("subnetGroupName").of_type("DBSubnetGroup").attaches(),
    Reference::literal("parameterGroupName").of_type("DBParameterGroup").attaches(),
    Reference::literal("optionGroupName").of_type("OptionGroup").attaches(),
    Reference::literal("restoreFrom.snapshot").of_type("DBSnapshot").attaches(),
]);

objects!(
    #[schemars(extend("x-kubernetes-validations" = rules_with(&[
        (
            "self.engine.matches('^(postgres|mysql|mariadb|(oracle|sqlserver|db2)-.+)$')",
            "engine must be postgres, mysql, mariadb, oracle-*, sqlserver-* or db2-*; Aurora is a DBCluster",
        ),
        ("!has(self.availabilityZone) || !has(self.multiAZ) || !self.multiAZ", "set either availabilityZone or multiAZ"),
    ])))]
    pub struct Parameters {
        #[serde(flatten)]
        pub database: Database,
        #[serde(flatten)]
        pub server: Server,
        /// The least storage in GiB. It never shrinks, and grows by at least 10%. Default: 20.
        #[schemars(range(min = 5, max = 262144))]
        pub allocated_storage: Option<i32>,
        /// Lets the storage grow by itself up to this many GiB. Default: 0, which is off.
        #[schemars(range(min = 0, max = 262144))]
        pub max_allocated_storage: Option<i32>,
        /// Default: gp3. Leaving it out later does not change it.
        #[schemars(extend("enum" = ["gp3", "gp2", "io1", "io2", "standard"]))]
        pub storage_type: Option<String>,
        /// For io1 and io2, and for gp3 from 400 GiB (Oracle: 200 GiB; SQL Server: any size).
        #[schemars(range(min = 1, max = 256000))]
        pub iops: Option<i32>,
        /// In MiB/s, for gp3 of the sizes that take iops.
        #[schemars(range(min = 1, max = 16000))]
        pub storage_throughput: Option<i32>,
        /// Keeps a standby in another zone. Default: false.
        #[serde(rename = "multiAZ")]
        pub multi_az: Option<bool>,
        /// Default: standard. Advanced needs Performance Insights for 465 days.
        #[schemars(extend("enum" = ["standard", "advanced"]))]
        pub database_insights_mode: Option<String>,
        /// Such as license-included. Default: the engine's.
        #[schemars(length(min = 1, max = 64))]
        pub license_model: Option<String>,
        /// An existing option group. Leaving it out later does not change it.
        #[schemars(length(max = 255), pattern(GROUP_NAME))]
        pub option_group_name: Option<String>,
        /// Oracle's character set, or SQL Server's collation. It cannot be changed.
        #[schemars(length(min = 1, max = 128))]
        pub character_set_name: Option<String>,
        /// For SQL Server and Db2. It cannot be changed.
        #[schemars(length(min = 1, max = 128))]
        pub timezone: Option<String>,
    }

    pub struct Facts {
        #[serde(flatten)]
        pub database: DatabaseFacts,
        /// The storage that it has, in GiB.
        pub allocated_storage: Option<i32>,
    }
);
