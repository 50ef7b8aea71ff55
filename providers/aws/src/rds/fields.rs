//! The table of the fields that both kinds have.

/// The shared fields around a kind's own. An upgrade comes last, because nothing can be changed while it runs.
macro_rules! fields {
    ($($own:expr,)*) => {
        &[
            Field::fixed("engine"),
            Field::fixed("databaseName").by($crate::resource::field::any_case),
            Field::fixed("username").by($crate::resource::field::any_case),
            Field::fixed("storageEncrypted"),
            Field::fixed("kmsKeyId"),
            Field::fixed("subnetGroupName"),
            Field::value("deletionProtection", Call::Protection),
            Field::value("securityGroupIds", Call::SecurityGroups)
                .widens_on_edit(|it| it.added("adds the security group {}")),
            Field::value("manageMasterUserPassword", Call::Password).or("false"),
            Field::value("masterUserSecretKmsKeyId", Call::Password),
            Field::value("subnetIds", Call::Subnets),
            Field::value("backupRetentionPeriod", Call::Backups).or("7"),
            Field::value("preferredBackupWindow", Call::Settings),
            Field::value("preferredMaintenanceWindow", Call::Settings),
            Field::value("copyTagsToSnapshot", Call::Settings).or("true"),
            Field::value("iamDatabaseAuthenticationEnabled", Call::Settings)
                .or("false")
                .widens_on_edit(|it| it.turned_on("lets IAM identities sign in")),
            Field::value("cloudwatchLogsExports", Call::Settings).or("[]"),
            Field::value("engineLifecycleSupport", Call::Settings),
            Field::value("port", Call::Restart),
            Field::value("networkType", Call::Restart),
            $($own,)*
            Field::value("engineVersion", Call::Version),
            Field::value("parameterGroupName", Call::Version),
            Field::uncompared("parameters"),
            Field::uncompared("passwordSecretRef"),
            Field::uncompared("restoreFrom"),
            Field::uncompared("allowMajorVersionUpgrade"),
            Field::uncompared("applyImmediately"),
            Field::uncompared("deleteAutomatedBackups"),
            Field::uncompared("forceDestroy"),
            Field::uncompared("skipFinalSnapshot"),
        ]
    };
}
