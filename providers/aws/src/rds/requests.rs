//! The parameters that several requests share. Each request has a type of its own, so these are macros.

/// Sets each parameter to a field of `$from`.
macro_rules! set {
    ($request:expr, $from:expr, {$($setter:ident: $field:ident,)*}) => {
        $request$(.$setter(Clone::clone(&$from.$field)))*
    };
}

/// What every create, restore and modification takes from a `Database`.
macro_rules! with_settings {
    ($request:expr, $database:expr) => {
        set!($request, $database, {
            set_backup_retention_period: backup_retention_period,
            set_copy_tags_to_snapshot: copy_tags_to_snapshot,
            set_deletion_protection: deletion_protection,
            set_enable_iam_database_authentication: iam_database_authentication_enabled,
            set_engine_lifecycle_support: engine_lifecycle_support,
            set_network_type: network_type,
            set_preferred_backup_window: preferred_backup_window,
            set_vpc_security_group_ids: security_group_ids,
        })
    };
}

/// What a create and a restore take.
macro_rules! with_first_settings {
    ($request:expr, $database:expr, $tags:expr) => {
        set!(with_settings!($request, $database), $database, {
            engine: engine,
            set_db_subnet_group_name: subnet_group_name,
            set_enable_cloudwatch_logs_exports: cloudwatch_logs_exports,
            set_port: port,
        })
        .set_tags($crate::rds::to_list($tags))
    };
}

/// What a create and a modification take, and a restore does not.
macro_rules! with_version_and_password {
    ($request:expr, $database:expr, $credentials:expr) => {{
        let request = set!($request, $credentials, {
            set_manage_master_user_password: is_managed,
            set_master_user_password: password,
            set_master_user_secret_kms_key_id: key,
        });
        set!(request, $database, {
            set_engine_version: engine_version,
            set_preferred_maintenance_window: preferred_maintenance_window,
        })
    }};
}

/// What the create of an empty database takes.
macro_rules! with_empty_database {
    ($request:expr, $database:expr, $credentials:expr, $tags:expr) => {{
        let request = with_first_settings!($request, $database, $tags);
        set!(with_version_and_password!(request, $database, $credentials), $database, {
            set_kms_key_id: kms_key_id,
            set_master_username: username,
            set_storage_encrypted: storage_encrypted,
        })
    }};
}

/// What a `Modification` sends.
macro_rules! with_modification {
    ($request:expr, $modification:expr, $changed:expr) => {{
        let request = with_version_and_password!(with_settings!($request, $changed), $changed, $modification.credentials);
        set!(request, $modification, {
            apply_immediately: is_immediate,
            set_allow_major_version_upgrade: allows_major,
            set_cloudwatch_logs_export_configuration: logs,
        })
    }};
}

/// What the create and the modification of an instance take from a `Server`.
macro_rules! with_server {
    ($request:expr, $server:expr) => {
        set!($request, $server, {
            set_auto_minor_version_upgrade: auto_minor_version_upgrade,
            set_ca_certificate_identifier: ca_certificate_identifier,
            set_enable_performance_insights: performance_insights_enabled,
            set_monitoring_interval: monitoring_interval,
            set_monitoring_role_arn: monitoring_role_arn,
            set_performance_insights_kms_key_id: performance_insights_kms_key_id,
            set_performance_insights_retention_period: performance_insights_retention_period,
            set_publicly_accessible: publicly_accessible,
        })
        .set_db_instance_class(Some($server.instance_class.clone()).filter(|class| !class.is_empty()))
    };
}

/// The fields of a `Database` that the replies about an instance and about a cluster spell alike.
macro_rules! observed_database {
    ($reply:expr) => {
        windlass_crds::aws::rds::Database {
            engine: $reply.engine.clone().unwrap_or_default(),
            engine_version: $reply.engine_version.clone(),
            engine_lifecycle_support: $reply.engine_lifecycle_support.clone(),
            username: $reply.master_username.clone(),
            manage_master_user_password: Some($reply.master_user_secret().is_some_and(|it| it.secret_arn.is_some())),
            master_user_secret_kms_key_id: $reply.master_user_secret().and_then(|it| it.kms_key_id.clone()),
            storage_encrypted: $reply.storage_encrypted.or(Some(false)),
            kms_key_id: $reply.kms_key_id.clone(),
            security_group_ids: Some(
                ($reply.vpc_security_groups().iter().filter(|group| group.status() != Some("removing")))
                    .filter_map(|group| group.vpc_security_group_id.clone())
                    .collect(),
            ),
            network_type: $reply.network_type.clone().or(Some("IPV4".into())),
            backup_retention_period: $reply.backup_retention_period,
            preferred_backup_window: $reply.preferred_backup_window.clone(),
            preferred_maintenance_window: $reply.preferred_maintenance_window.as_deref().map(str::to_lowercase),
            copy_tags_to_snapshot: $reply.copy_tags_to_snapshot.or(Some(false)),
            iam_database_authentication_enabled: $reply.iam_database_authentication_enabled.or(Some(false)),
            cloudwatch_logs_exports: Some($reply.enabled_cloudwatch_logs_exports().to_vec()),
            deletion_protection: $reply.deletion_protection.or(Some(false)),
            ..Default::default()
        }
    };
}

/// What a deletion takes. Left out, RDS deletes the automated backups too.
macro_rules! with_final_snapshot {
    ($request:expr, $database:expr, $extra:expr) => {{
        let name = $crate::rds::deletion::takes_snapshot(&$database).then(|| $extra.final_snapshot.clone());
        ($request.skip_final_snapshot(name.is_none()).set_final_db_snapshot_identifier(name))
            .delete_automated_backups($database.delete_automated_backups == Some(true))
    }};
}
