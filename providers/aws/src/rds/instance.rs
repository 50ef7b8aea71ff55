use aws_sdk_rds::types as sdk;
use windlass_contract::Need;
use windlass_crds::aws::rds::instance::*;
use windlass_crds::aws::rds::{Database, DatabaseFacts};

use super::database::{self, Modification};
use super::model::{Call, Extra, Rds, Scope};
use super::password::{self, Credentials};
use super::storage::{self, Volume};
use super::{changes, client, deletion, from_list, pending, server, status, version};
use crate::inventory::imported::take;
use crate::resource::prelude::*;

pub struct DbInstance;

impl Rds for DbInstance {
    const SCOPE: Scope = Scope::Instance;

    fn database(spec: &Parameters) -> &Database {
        &spec.database
    }
}

impl Resource for DbInstance {
    type Api = Object;
    type Call = Call;
    type Extra = Extra;

    const DESCRIPTOR: AwsDescriptor = AwsDescriptor {
        arn_prefix: Some("db:"),
        read_actions: "kms:DescribeKey rds:DescribeDBEngineVersions rds:DescribeDBInstanceAutomatedBackups
            rds:DescribeDBInstances rds:DescribeDBParameterGroups rds:DescribeDBParameters rds:DescribeDBSnapshots
            rds:DescribeDBSubnetGroups rds:ListTagsForResource",
        write_actions: "kms:CreateGrant rds:AddTagsToResource rds:CreateDBInstance rds:CreateDBParameterGroup
            rds:CreateDBSnapshot rds:CreateDBSubnetGroup rds:DeleteDBInstance rds:DeleteDBParameterGroup
            rds:DeleteDBSubnetGroup rds:ModifyDBInstance rds:ModifyDBParameterGroup rds:ModifyDBSubnetGroup
            rds:RemoveTagsFromResource rds:ResetDBParameterGroup rds:RestoreDBInstanceFromDBSnapshot
            secretsmanager:CreateSecret secretsmanager:TagResource",
        ..super::RDS
    };
    const NAME: NameRule = NameRule::Given(1, 63, "-");
    const SETTLING: Settling = super::SETTLING;
    const IRREPLACEABLE: bool = true;
    const FIELDS: &[Field<Call>] = fields![
        Field::fixed("availabilityZone"),
        Field::fixed("characterSetName"),
        Field::fixed("timezone"),
        Field::value("publiclyAccessible", Call::Settings).or("false").widens(|it| it.turned_on(server::PUBLIC)),
        Field::value("instanceClass", Call::Settings),
        Field::value("multiAZ", Call::Settings).or("false"),
        Field::value("autoMinorVersionUpgrade", Call::Settings).or("true"),
        Field::value("caCertificateIdentifier", Call::Settings),
        Field::value("licenseModel", Call::Settings),
        Field::value("maxAllocatedStorage", Call::Settings).or("0"),
        Field::value("monitoringInterval", Call::Monitoring).or("0"),
        Field::value("monitoringRoleArn", Call::Monitoring),
        Field::value("performanceInsightsEnabled", Call::Insights).or("false"),
        Field::value(server::INSIGHTS_KEY, Call::Insights),
        Field::value("performanceInsightsRetentionPeriod", Call::Insights),
        Field::value("databaseInsightsMode", Call::Insights).or("\"standard\""),
        Field::value("allocatedStorage", Call::Storage),
        Field::value("storageType", Call::Storage),
        Field::value("iops", Call::Storage),
        Field::value("storageThroughput", Call::Storage),
        Field::value("optionGroupName", Call::Version),
    ];
    const IMPLIED: &[(&str, &str)] = &[
        ("availabilityZone", ANY),
        ("deletionProtection", "false"),
        ("networkType", r#""IPV4""#),
        ("storageEncrypted", "true"),
    ];

    fn needs(spec: &Parameters) -> Vec<Need> {
        Vec::from_iter(password::need(&spec.database))
    }

    fn has_password(_: &Parameters) -> bool {
        true
    }

    fn allows_deletion(spec: &Parameters) -> Option<bool> {
        Some(spec.database.force_destroy == Some(true))
    }

    fn prepare(spec: &mut Parameters, context: &Context) -> Result<()> {
        database::lower([&mut spec.option_group_name]);
        database::prepare(&mut spec.database, context)
    }

    async fn read(aws: &Caller<'_>, spec: &Parameters) -> Answer<Reading<Self>> {
        let Some(instance) = find(aws).await? else {
            let mut extra = Extra::default();
            database::read(aws, Scope::Instance, &spec.database, None, &mut extra).await?;
            return Ok(Reading { live: None, extra });
        };
        let (mut have, mut extra) = observe(aws.context, &instance)?;
        database::read(aws, Scope::Instance, &spec.database, Some(&mut have.database), &mut extra).await?;
        if !aws.is_deleting() {
            let key = &mut have.server.performance_insights_kms_key_id;
            server::respell_key(aws, &spec.server.performance_insights_kms_key_id, key).await?;
        }
        database::finish_read(aws, &spec.database, live(aws.context, &instance, have, &extra), extra).await
    }

    fn complete(want: &mut Parameters, Reading { live, extra }: &Reading<Self>) -> Result<()> {
        let (have, absent) = (live.as_ref().map(|live| &live.spec), Parameters::default());
        if have.is_some_and(|have| version::awaits_major(&want.database, &have.database, extra)) {
            want.option_group_name = None;
        }
        database::complete(&mut want.database, have.map(|have| &have.database), extra);
        let have = have.unwrap_or(&absent);
        // A failover moves it to the standby's zone.
        want.server.availability_zone.take_if(|_| have.multi_az == Some(true));
        server::complete(&mut want.server, &have.server);
        storage::complete(want, have, extra);
        Ok(())
    }

    fn check_create(planner: &Planner<Self>) -> Result<()> {
        database::check_create(planner)?;
        storage::check(&planner.state.want, &planner.state.have, &planner.state.extra)
    }

    fn refine(planner: &mut Planner<Self>) {
        database::refine(planner, "db", vec![], |planner| {
            let key = planner.state.have.server.performance_insights_kms_key_id.clone();
            changes::refuse_new_key(planner, Call::Insights, server::INSIGHTS_KEY, key.as_deref());
            storage::refine(planner);
        });
    }

    fn teardown(planner: &mut Planner<Self>) -> Result<()> {
        deletion::teardown(planner)
    }

    async fn create(aws: &Caller<'_>, state: &State<Self>, tags: &Tags) -> Answer<Outcome> {
        let State { want, have, extra, .. } = state;
        let (first, server) = (database::begin_create(aws, state, tags).await?, server::initial(&want.server));
        let volume = Volume::new(want, have, extra);
        macro_rules! with_instance {
            ($request:expr) => {
                set!($request, want, {
                    set_license_model: license_model,
                    set_multi_az: multi_az,
                    set_option_group_name: option_group_name,
                })
                .db_instance_identifier(aws.name())
                .set_availability_zone(server.availability_zone.clone())
                .set_db_parameter_group_name(first.parameter_group_name.clone())
                .storage_type(&volume.storage_type)
                .set_iops(volume.iops)
                .set_storage_throughput(volume.throughput)
            };
        }
        // What a restore does not take is set afterwards, like any other difference.
        if let Some((from, source)) = first.restore_from.as_ref().zip(extra.source.as_ref()) {
            let is_larger = Some(volume.size) > source.size && !first.engine.starts_with("sqlserver");
            let request = with_first_settings!(client(aws).restore_db_instance_from_db_snapshot(), first, tags);
            let request = set!(with_instance!(request), server, {
                db_instance_class: instance_class,
                set_auto_minor_version_upgrade: auto_minor_version_upgrade,
                set_ca_certificate_identifier: ca_certificate_identifier,
                set_publicly_accessible: publicly_accessible,
            });
            let request = (request.db_snapshot_identifier(&from.snapshot))
                .set_allocated_storage(is_larger.then_some(volume.size))
                .set_db_name(first.database_name.clone().filter(|_| first.engine.starts_with("oracle")));
            return done(call!(aws, "rds:RestoreDBInstanceFromDBSnapshot", request));
        }
        let credentials = Credentials::new(aws.context, &first, &have.database);
        let request = with_empty_database!(client(aws).create_db_instance(), first, credentials, tags);
        let request = (with_server!(with_instance!(request), server).set_db_name(first.database_name.clone()))
            .allocated_storage(volume.size)
            .set_max_allocated_storage(want.max_allocated_storage.filter(|most| *most > 0))
            .set_database_insights_mode(choice(&want.database_insights_mode))
            .set_character_set_name(want.character_set_name.clone())
            .set_timezone(want.timezone.clone());
        done(call!(aws, "rds:CreateDBInstance", request))
    }

    async fn edit(aws: &Caller<'_>, state: &State<Self>, edit: &Edit<Call>) -> Answer<Outcome> {
        if let Some(outcome) = database::edit_children(aws, state, edit).await? {
            return Ok(outcome);
        }
        let (State { want, have, extra, .. }, modification) = (state, Modification::new(aws.context, state, edit)?);
        let mut changed = modification.changed.clone();
        add_companions(&mut changed, edit.call, want, have, extra);
        let request = client(aws).modify_db_instance().db_instance_identifier(aws.name());
        let request = with_server!(with_modification!(request, modification, changed.database), changed.server);
        let request = set!(request, changed, {
            set_allocated_storage: allocated_storage,
            set_iops: iops,
            set_license_model: license_model,
            set_max_allocated_storage: max_allocated_storage,
            set_multi_az: multi_az,
            set_option_group_name: option_group_name,
            set_storage_throughput: storage_throughput,
            set_storage_type: storage_type,
        });
        let request = (request.set_db_port_number(changed.database.port))
            .set_db_parameter_group_name(changed.database.parameter_group_name.clone())
            .set_database_insights_mode(choice(&changed.database_insights_mode));
        call!(aws, "rds:ModifyDBInstance", request)?;
        Ok(modification.outcome(extra))
    }

    async fn tag(aws: &Caller<'_>, state: &State<Self>, tags: &Tags) -> Answer<()> {
        super::tag(aws, &state.extra.arn, tags).await
    }

    async fn untag(aws: &Caller<'_>, state: &State<Self>, keys: &[String]) -> Answer<()> {
        super::untag(aws, &state.extra.arn, keys).await
    }

    async fn delete(aws: &Caller<'_>, State { want, extra, .. }: &State<Self>) -> Answer<()> {
        let request = with_final_snapshot!(client(aws).delete_db_instance(), want.database, extra);
        call!(aws, "rds:DeleteDBInstance", request.db_instance_identifier(aws.name())).map(drop)
    }

    async fn list(aws: &Caller<'_>) -> Answer<Vec<Listed>> {
        let listed = server::list(aws, None).await?.into_iter().map(|instance| Listed {
            tags: Some(from_list(instance.tag_list())),
            is_built_in: instance.db_cluster_identifier.is_some(),
            ..Listed::named(instance.db_instance_identifier().unwrap_or_default())
        });
        Ok(listed.collect())
    }

    async fn finish_import(aws: &Caller<'_>, live: &Live<Self>, imported: &mut ImportedResource) -> Answer<()> {
        database::finish_import(aws.context, Scope::Instance, imported);
        let volume = Volume::new(&live.spec, &live.spec, &Extra::default());
        for (field, _) in
            [("iops", volume.iops), ("storageThroughput", volume.throughput)].iter().filter(|it| it.1.is_none())
        {
            take(&mut imported.for_provider, field);
        }
        Ok(())
    }
}

/// A database that has been renamed keeps its resource id, and must not count as lost.
async fn find(aws: &Caller<'_>) -> Answer<Option<sdk::DbInstance>> {
    let mut found = server::named(aws, aws.name()).await?;
    if let Some(id) = aws.context.memory.id.as_deref().filter(|_| found.is_none()) {
        found = server::with_id(aws, id).await?;
    }
    let Some(instance) = found else { return Ok(None) };
    if let Some(name) = instance.db_instance_identifier().filter(|name| !name.eq_ignore_ascii_case(aws.name())) {
        return Err(database::renamed(aws.context, name).into());
    }
    match unsupported(&instance).filter(|_| !aws.is_deleting()) {
        Some(what) => Err(database::unsupported(aws.context, &what).into()),
        None => Ok(Some(instance)),
    }
}

fn unsupported(instance: &sdk::DbInstance) -> Option<String> {
    let source = instance.read_replica_source_db_instance_identifier();
    match (instance.db_cluster_identifier(), source.or(instance.read_replica_source_db_cluster_identifier())) {
        (Some(cluster), _) => Some(format!("an instance of the cluster {cluster}")),
        (None, Some(source)) => Some(format!("a read replica of {source}")),
        (None, None) => instance.engine()?.starts_with("custom-").then(|| "an RDS Custom instance".into()),
    }
}

/// The settings as they are going to be once the pending changes are made.
pub(super) fn observe(context: &Context, instance: &sdk::DbInstance) -> Result<(Parameters, Extra)> {
    let option_group = |test: fn(&str) -> bool| {
        let mut all = instance.option_group_memberships().iter();
        all.find(|it| test(it.status().unwrap_or_default())).and_then(|it| it.option_group_name.clone())
    };
    let present = Parameters {
        database: Database {
            database_name: instance.db_name.clone(),
            port: instance.endpoint().and_then(|endpoint| endpoint.port),
            subnet_group_name: instance.db_subnet_group().and_then(|group| group.db_subnet_group_name.clone()),
            parameter_group_name: server::parameter_group(instance),
            ..observed_database!(instance)
        },
        server: server::observed(instance),
        allocated_storage: instance.allocated_storage,
        max_allocated_storage: instance.max_allocated_storage.or(Some(0)),
        storage_type: instance.storage_type.clone(),
        iops: instance.iops.filter(|iops| *iops > 0),
        storage_throughput: instance.storage_throughput.filter(|throughput| *throughput > 0),
        multi_az: instance.multi_az.or(Some(false)),
        database_insights_mode: text(&instance.database_insights_mode).or(Some("standard".into())),
        license_model: instance.license_model.clone(),
        option_group_name: option_group(|status| !status.contains("apply")),
        character_set_name: instance.character_set_name.clone(),
        timezone: instance.timezone.clone(),
    };
    let mut upcoming = instance.pending_modified_values().map_or(json!({}), |it| {
        json!({
            "allocatedStorage": it.allocated_storage,
            "backupRetentionPeriod": it.backup_retention_period,
            "caCertificateIdentifier": it.ca_certificate_identifier,
            "cloudwatchLogsExports":
                pending::logs(instance.enabled_cloudwatch_logs_exports(), it.pending_cloudwatch_logs_exports()),
            "engineVersion": it.engine_version,
            "iamDatabaseAuthenticationEnabled": it.iam_database_authentication_enabled,
            "instanceClass": it.db_instance_class,
            "iops": it.iops,
            "licenseModel": it.license_model,
            "multiAZ": it.multi_az,
            "port": it.port,
            "storageThroughput": it.storage_throughput,
            "storageType": it.storage_type,
        })
    });
    upcoming["optionGroupName"] = json!(option_group(|status| status.contains("apply")));
    let (have, pending) = pending::overlay(&present, upcoming)?;
    let new_password = instance.pending_modified_values().and_then(|it| it.master_user_password());
    let mut extra = Extra {
        is_setting_password: status::is_setting_password(
            instance.db_instance_status().unwrap_or_default(),
            new_password,
        ),
        arn: instance.db_instance_arn.clone().unwrap_or_default(),
        status: instance.db_instance_status.clone().unwrap_or_default(),
        pending,
        managed_secret: instance.master_user_secret().and_then(|secret| secret.secret_arn.clone()),
        backups_shorten_from: database::backups_shorten_from(context, &present.database, &have.database),
        running_version: instance.engine_version.clone(),
        ..Default::default()
    };
    extra.grows_from = storage::grows_from(context, instance.allocated_storage, &extra);
    Ok((have, extra))
}

pub(super) fn live(context: &Context, instance: &sdk::DbInstance, have: Parameters, extra: &Extra) -> Live<DbInstance> {
    let database = DatabaseFacts {
        resource_id: instance.dbi_resource_id.clone(),
        kms_key_id: instance.kms_key_id.clone(),
        other_kms_key_ids: server::other_keys(&have.database, [&have.server]),
        host: instance.endpoint().and_then(|endpoint| endpoint.address.clone()),
        port: instance.endpoint().and_then(|endpoint| endpoint.port),
        reboot_required: Some(server::needs_reboot(instance)),
        ..database::facts(context, &have.database, extra)
    };
    let phase = match status::phase(&extra.status) {
        // A new instance passes through other statuses before it has an address.
        Phase::Ready | Phase::Updating if database.host.is_none() => Phase::Creating,
        phase => phase,
    };
    let connection = password::connection(context, &have.database, &database, None);
    let (id, tags) = (instance.dbi_resource_id().unwrap_or_default(), from_list(instance.tag_list()));
    let facts = Facts { database, allocated_storage: instance.allocated_storage };
    Live { phase, connection, ..Live::new(id, tags, have, facts) }
}

/// Adds to the changed fields those that RDS takes only together with them.
pub(super) fn add_companions(
    changed: &mut Parameters,
    call: Call,
    want: &Parameters,
    have: &Parameters,
    extra: &Extra,
) {
    server::add_companions(&mut changed.server, &want.server, &have.server);
    if changed.database_insights_mode.as_deref() == Some("advanced") {
        let days = want.server.performance_insights_retention_period;
        changed.server.performance_insights_enabled = Some(true);
        changed.server.performance_insights_retention_period =
            days.or(have.server.performance_insights_retention_period);
    }
    // A limit that equals the size turns the growth off.
    if changed.max_allocated_storage == Some(0) {
        changed.max_allocated_storage = have.allocated_storage;
    }
    if call == Call::Storage {
        let Volume { size, iops, throughput, .. } = Volume::new(want, have, extra);
        changed.allocated_storage = changed.allocated_storage.or(iops.map(|_| size));
        (changed.iops, changed.storage_throughput) = (iops, throughput);
    }
}
