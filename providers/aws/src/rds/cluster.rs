use aws_sdk_rds::types as sdk;
use itertools::Itertools;
use windlass_contract::Need;
use windlass_crds::aws::rds::cluster::*;
use windlass_crds::aws::rds::{Database, DatabaseFacts};

use super::database::{self, Modification};
use super::model::{Call, Extra, Rds, Scope};
use super::password::{self, Credentials};
use super::version::{self, FamilyGroup, Move};
use super::{NO_CLUSTER, client, deletion, filter, from_list, groups, members, pending, server, status};
use crate::clients::Clients;
use crate::inventory::imported::{drop_implied, take};
use crate::resource::CREATE;
use crate::resource::prelude::*;

pub struct DbCluster;

impl Rds for DbCluster {
    const SCOPE: Scope = Scope::Cluster;

    fn database(spec: &Parameters) -> &Database {
        &spec.database
    }
}

impl Resource for DbCluster {
    type Api = Object;
    type Call = Call;
    type Extra = Extra;

    const DESCRIPTOR: AwsDescriptor = AwsDescriptor {
        arn_prefix: Some("cluster:"),
        read_actions: "kms:DescribeKey rds:DescribeDBClusterAutomatedBackups rds:DescribeDBClusterParameterGroups
            rds:DescribeDBClusterParameters rds:DescribeDBClusterSnapshots rds:DescribeDBClusters
            rds:DescribeDBEngineVersions rds:DescribeDBInstances rds:DescribeDBParameterGroups rds:DescribeDBParameters
            rds:DescribeDBSubnetGroups rds:ListTagsForResource",
        write_actions: "kms:CreateGrant rds:AddTagsToResource rds:CreateDBCluster rds:CreateDBClusterParameterGroup
            rds:CreateDBClusterSnapshot rds:CreateDBInstance rds:CreateDBParameterGroup rds:CreateDBSubnetGroup
            rds:DeleteDBCluster rds:DeleteDBClusterParameterGroup rds:DeleteDBInstance rds:DeleteDBParameterGroup
            rds:DeleteDBSubnetGroup rds:DisableHttpEndpoint rds:EnableHttpEndpoint rds:ModifyDBCluster
            rds:ModifyDBClusterParameterGroup rds:ModifyDBInstance rds:ModifyDBParameterGroup rds:ModifyDBSubnetGroup
            rds:RemoveTagsFromResource rds:ResetDBClusterParameterGroup rds:ResetDBParameterGroup
            rds:RestoreDBClusterFromSnapshot secretsmanager:CreateSecret secretsmanager:TagResource",
        ..super::RDS
    };
    const NAME: NameRule = NameRule::Given(1, 63, "-");
    const SETTLING: Settling = super::SETTLING;
    const IRREPLACEABLE: bool = true;
    const FIELDS: &[Field<Call>] = fields![
        Field::value("serverlessV2Scaling.minCapacity", Call::Settings),
        Field::value("serverlessV2Scaling.maxCapacity", Call::Settings),
        Field::value("serverlessV2Scaling.secondsUntilAutoPause", Call::Settings),
        Field::value("backtrackWindow", Call::Settings),
        Field::value("storageType", Call::Storage),
        Field::value("httpEndpointEnabled", Call::HttpEndpoint)
            .or("false")
            .widens(|it| it.turned_on("takes queries through the Data API, from outside the VPC")),
        Field::uncompared("instances"),
        Field::uncompared(members::GROUPS_FIELD),
    ];
    const IMPLIED: &[(&str, &str)] = &[
        ("backtrackWindow", "0"),
        ("deletionProtection", "false"),
        ("networkType", r#""IPV4""#),
        ("storageEncrypted", "true"),
        ("storageType", r#""aurora""#),
    ];

    fn needs(spec: &Parameters) -> Vec<Need> {
        password::need(&spec.database).into_iter().collect()
    }

    fn has_password(_: &Parameters) -> bool {
        true
    }

    fn allows_deletion(spec: &Parameters) -> Option<bool> {
        Some(spec.database.force_destroy.unwrap_or_default())
    }

    fn prepare(spec: &mut Parameters, context: &Context) -> Result<()> {
        database::prepare(&mut spec.database, context)?;
        for instance in spec.instances.iter_mut().flatten() {
            database::lower([&mut instance.parameter_group_name, &mut instance.preferred_maintenance_window]);
        }
        let names = || spec.instances.iter().flatten().map(|instance| members::identifier(&context.name, instance));
        let problem = match (names().find(|name| name.len() > 63), names().duplicates().next()) {
            (Some(name), _) => format!("the name {name} has more than 63 characters. Shorten it, or set externalName"),
            (_, Some(name)) => format!("two instances would be called {name}. Rename one"),
            _ => return Ok(()),
        };
        Err(Error::invalid("instances", problem))
    }

    async fn read(aws: &Caller<'_>, spec: &Parameters) -> Answer<Reading<Self>> {
        let Some(cluster) = find(aws).await? else {
            let mut extra = Extra::default();
            read_surroundings(aws, spec, None, &mut extra).await?;
            return Ok(Reading { live: None, extra });
        };
        let (mut have, mut extra) = observe(aws.context, &cluster)?;
        extra.members = members::read(aws, spec.instances.as_deref(), &cluster).await?;
        read_surroundings(aws, spec, Some(&mut have.database), &mut extra).await?;
        let listable = members::found(&extra.members).filter(|(member, _)| !member.is_autoscaled());
        have.instances = Some(listable.map(|(_, found)| found.settings.clone()).collect());
        have.instance_parameters = extra.parameter_groups.get(members::GROUPS).and_then(groups::as_spec);
        database::finish_read(aws, &spec.database, live(aws.context, &cluster, have, &extra), extra).await
    }

    fn complete(want: &mut Parameters, Reading { live, extra }: &Reading<Self>) -> Result<()> {
        database::complete(&mut want.database, live.as_ref().map(|live| &live.spec.database), extra);
        Ok(())
    }

    fn check_create(planner: &Planner<Self>) -> Result<()> {
        database::check_create(planner)
    }

    fn refine(planner: &mut Planner<Self>) {
        let State { want, extra, .. } = &*planner.state.clone();
        let groups = members::found(&extra.members).map(|(_, found)| FamilyGroup {
            field: "instances.parameterGroupName",
            present: found.settings.parameter_group_name.clone(),
            wanted: instances_group(want, extra),
        });
        database::refine(planner, "cluster", groups.collect(), |_| {});
        let is_public = want.instances.iter().flatten().any(|it| it.server.publicly_accessible == Some(true));
        planner.plan.widen(CREATE, is_public.then(|| server::PUBLIC.to_owned()));
    }

    fn teardown(planner: &mut Planner<Self>) -> Result<()> {
        deletion::teardown(planner)
    }

    async fn create(aws: &Caller<'_>, state: &State<Self>, tags: &Tags) -> Answer<Outcome> {
        let (State { want, have, extra, .. }, first) = (state, database::begin_create(aws, state, tags).await?);
        macro_rules! with_cluster {
            ($request:expr) => {
                ($request.db_cluster_identifier(aws.name()))
                    .set_db_cluster_parameter_group_name(first.parameter_group_name.clone())
                    .set_serverless_v2_scaling_configuration(scaling(want))
                    .set_storage_type(want.storage_type.clone())
                    .set_backtrack_window(want.backtrack_window)
            };
        }
        if let Some((from, source)) = first.restore_from.as_ref().zip(extra.source.as_ref()) {
            // Left out, the version would be the engine's default one, which can be a major upgrade.
            let is_newer = |declared: &String| {
                version::next_move(&first.engine, declared, &source.version, &source.version) == Move::Minor
            };
            let request = with_first_settings!(client(aws).restore_db_cluster_from_snapshot(), first, tags);
            let request = (with_cluster!(request).snapshot_identifier(&from.snapshot))
                .engine_version(first.engine_version.clone().filter(is_newer).unwrap_or(source.version.clone()))
                .set_kms_key_id(first.kms_key_id.clone());
            return done(call!(aws, "rds:RestoreDBClusterFromSnapshot", request));
        }
        let credentials = Credentials::new(aws.context, &first, &have.database);
        let request = with_empty_database!(client(aws).create_db_cluster(), first, credentials, tags);
        let request = (with_cluster!(request).set_database_name(first.database_name.clone()))
            .set_enable_http_endpoint(want.http_endpoint_enabled);
        done(call!(aws, "rds:CreateDBCluster", request))
    }

    async fn edit(aws: &Caller<'_>, state: &State<Self>, edit: &Edit<Call>) -> Answer<Outcome> {
        let State { want, have, extra, .. } = state;
        match database::edit_children(aws, state, edit).await? {
            Some(outcome) => return Ok(outcome),
            None if edit.call != Call::HttpEndpoint => {}
            None if want.http_endpoint_enabled == Some(true) => {
                let request = client(aws).enable_http_endpoint().resource_arn(&extra.arn);
                return done(call!(aws, "rds:EnableHttpEndpoint", request));
            }
            None => {
                let request = client(aws).disable_http_endpoint().resource_arn(&extra.arn);
                return done(call!(aws, "rds:DisableHttpEndpoint", request));
            }
        }
        let modification = Modification::new(aws.context, state, edit)?;
        let changed = &modification.changed;
        let is_major = edit.touches(version::FIELD) && version::changes_family(&want.database, &have.database, extra);
        let request = client(aws).modify_db_cluster().db_cluster_identifier(aws.name());
        let request = (with_modification!(request, modification, changed.database).set_port(changed.database.port))
            .set_db_cluster_parameter_group_name(changed.database.parameter_group_name.clone())
            .set_db_instance_parameter_group_name(instances_group(want, extra).filter(|_| is_major))
            .set_serverless_v2_scaling_configuration(scaling(changed))
            .set_storage_type(changed.storage_type.clone())
            .set_backtrack_window(changed.backtrack_window);
        call!(aws, "rds:ModifyDBCluster", request)?;
        Ok(modification.outcome(extra))
    }

    async fn tag(aws: &Caller<'_>, State { extra, .. }: &State<Self>, tags: &Tags) -> Answer<()> {
        super::tag(aws, &extra.arn, tags).await
    }

    async fn untag(aws: &Caller<'_>, State { extra, .. }: &State<Self>, keys: &[String]) -> Answer<()> {
        super::untag(aws, &extra.arn, keys).await
    }

    async fn delete(aws: &Caller<'_>, State { want, extra, .. }: &State<Self>) -> Answer<()> {
        let request = with_final_snapshot!(client(aws).delete_db_cluster(), want.database, extra);
        call!(aws, "rds:DeleteDBCluster", request.db_cluster_identifier(aws.name())).map(drop)
    }

    async fn list(aws: &Caller<'_>) -> Answer<Vec<Listed>> {
        // DocumentDB and Neptune are other services, whose clusters RDS lists too.
        let listed = describe(aws, None, None).await?.into_iter().map(|cluster| Listed {
            tags: Some(from_list(cluster.tag_list())),
            is_built_in: matches!(cluster.engine(), Some("docdb" | "neptune")),
            ..Listed::named(cluster.db_cluster_identifier().unwrap_or_default())
        });
        Ok(listed.collect())
    }

    async fn finish_import(aws: &Caller<'_>, _: &Live<Self>, imported: &mut ImportedResource) -> Answer<()> {
        database::finish_import(aws.context, Scope::Cluster, imported);
        let has_own_group = imported.for_provider[members::GROUPS_FIELD].is_object();
        for instance in imported.for_provider["instances"].as_array_mut().into_iter().flatten() {
            drop_implied(instance, &members::DEFAULTS);
            take(instance, "availabilityZone");
            database::drop_default_groups(instance);
            if has_own_group {
                take(instance, "parameterGroupName");
            }
        }
        Ok(())
    }
}

pub async fn describe(aws: &Clients, name: Option<&str>, id: Option<&str>) -> Answer<Vec<sdk::DbCluster>> {
    let filters = id.map(|id| vec![filter("db-cluster-resource-id", [id.to_owned()])]);
    let request =
        client(aws).describe_db_clusters().set_db_cluster_identifier(name.map(Into::into)).set_filters(filters);
    let found =
        pages!(aws, "rds:DescribeDBClusters", request, set_marker <- marker, db_clusters).none_on(&NO_CLUSTER)?;
    Ok(found.into_iter().flatten().filter(|it| id.is_none() || it.db_cluster_resource_id() == id).collect())
}

/// A cluster that has been renamed keeps its resource id, and must not count as lost.
async fn find(aws: &Caller<'_>) -> Answer<Option<sdk::DbCluster>> {
    let mut found = describe(aws, Some(aws.name()), None).await?;
    if let Some(id) = aws.context.memory.id.as_deref().filter(|_| found.is_empty()) {
        found = describe(aws, None, Some(id)).await?;
    }
    let Some(cluster) = found.pop() else { return Ok(None) };
    let (name, engine) = (cluster.db_cluster_identifier().unwrap_or_default(), cluster.engine().unwrap_or_default());
    let what = match (cluster.engine_mode(), cluster.replication_source_identifier()) {
        _ if !name.eq_ignore_ascii_case(aws.name()) => return Err(database::renamed(aws.context, name).into()),
        _ if aws.is_deleting() => None,
        _ if !engine.starts_with("aurora-") => Some(format!("a {engine} cluster")),
        (Some("serverless"), _) => Some("an Aurora Serverless v1 cluster".into()),
        (_, source) => source.map(|source| format!("a replica of {source}")),
    };
    what.map_or(Ok(Some(cluster)), |what| Err(database::unsupported(aws.context, &what).into()))
}

async fn read_surroundings(
    aws: &Caller<'_>,
    spec: &Parameters,
    have: Option<&mut Database>,
    extra: &mut Extra,
) -> Answer<()> {
    let family = database::read(aws, Scope::Cluster, &spec.database, have, extra).await?;
    let attached = members::found(&extra.members).filter_map(|(_, it)| it.settings.parameter_group_name.clone());
    let attached = attached.collect_vec();
    let declaration = groups::Declaration {
        scope: Scope::Instance,
        field: members::GROUPS_FIELD,
        part: "members",
        values: spec.instance_parameters.as_ref(),
        names_another: spec.instances.iter().flatten().any(|instance| instance.parameter_group_name.is_some()),
        attached,
    };
    let groups = groups::read_parameters(aws, declaration, &family).await?;
    extra.parameter_groups.push(groups);
    Ok(())
}

/// The one group that a major upgrade gives to every instance. One that is to have another gets it afterwards.
fn instances_group(want: &Parameters, extra: &Extra) -> Option<String> {
    let named = || want.instances.iter().flatten().find_map(|instance| instance.parameter_group_name.clone());
    extra.wanted_group(members::GROUPS).or_else(named)
}

fn scaling(spec: &Parameters) -> Option<sdk::ServerlessV2ScalingConfiguration> {
    let ServerlessScaling { min_capacity, max_capacity, seconds_until_auto_pause } =
        spec.serverless_v2_scaling.clone()?;
    let scaling =
        sdk::ServerlessV2ScalingConfiguration::builder().min_capacity(min_capacity).max_capacity(max_capacity);
    Some(scaling.set_seconds_until_auto_pause(seconds_until_auto_pause).build())
}

/// The settings as they are going to be once the pending changes are made.
fn observe(context: &Context, cluster: &sdk::DbCluster) -> Result<(Parameters, Extra)> {
    let present = Parameters {
        database: Database {
            database_name: cluster.database_name.clone(),
            port: cluster.port,
            subnet_group_name: cluster.db_subnet_group.clone(),
            parameter_group_name: cluster.db_cluster_parameter_group.clone(),
            ..observed_database!(cluster)
        },
        serverless_v2_scaling: cluster.serverless_v2_scaling_configuration().and_then(|it| {
            Some(ServerlessScaling {
                min_capacity: it.min_capacity?,
                max_capacity: it.max_capacity?,
                seconds_until_auto_pause: it.seconds_until_auto_pause.filter(|_| it.min_capacity == Some(0.0)),
            })
        }),
        // RDS names the type only if it is not the default.
        storage_type: cluster.storage_type.clone().filter(|name| !name.is_empty()).or(Some("aurora".into())),
        backtrack_window: cluster.backtrack_window.or(Some(0)),
        http_endpoint_enabled: cluster.http_endpoint_enabled.or(Some(false)),
        ..Default::default()
    };
    let upcoming = cluster.pending_modified_values().map(|it| {
        let logs = pending::logs(cluster.enabled_cloudwatch_logs_exports(), it.pending_cloudwatch_logs_exports());
        json!({
            "backupRetentionPeriod": it.backup_retention_period,
            "cloudwatchLogsExports": logs,
            "engineVersion": it.engine_version,
            "iamDatabaseAuthenticationEnabled": it.iam_database_authentication_enabled,
            "storageType": it.storage_type,
        })
    });
    let (have, pending) = pending::overlay(&present, upcoming.unwrap_or_default())?;
    let new_password = cluster.pending_modified_values().and_then(|it| it.master_user_password());
    let extra = Extra {
        is_setting_password: status::is_setting_password(cluster.status().unwrap_or_default(), new_password),
        arn: cluster.db_cluster_arn.clone().unwrap_or_default(),
        status: cluster.status.clone().unwrap_or_default(),
        pending,
        managed_secret: cluster.master_user_secret().and_then(|secret| secret.secret_arn.clone()),
        backups_shorten_from: database::backups_shorten_from(context, &present.database, &have.database),
        running_version: cluster.engine_version.clone(),
        global_cluster: cluster.global_cluster_identifier.clone(),
        ..Default::default()
    };
    Ok((have, extra))
}

fn live(context: &Context, cluster: &sdk::DbCluster, have: Parameters, extra: &Extra) -> Live<DbCluster> {
    let found = || members::found(&extra.members);
    let facts = Facts {
        database: DatabaseFacts {
            resource_id: cluster.db_cluster_resource_id.clone(),
            kms_key_id: cluster.kms_key_id.clone(),
            other_kms_key_ids: server::other_keys(&have.database, found().map(|(_, it)| &it.settings.server)),
            host: cluster.endpoint.clone(),
            port: cluster.port,
            reboot_required: Some(found().any(|(_, it)| it.needs_reboot)),
            ..database::facts(context, &have.database, extra)
        },
        reader_host: cluster.reader_endpoint.clone(),
        writer: found().find(|(_, it)| it.is_writer).map(|(member, _)| member.identifier.clone()),
        instances: Some(found().map(|(member, it)| (member.identifier.clone(), it.status.clone())).collect()),
        instance_parameter_group_name: extra.wanted_group(members::GROUPS),
    };
    let phase = match (status::phase(&extra.status), members::phase(context, &extra.members)) {
        (Phase::Updating, Phase::Creating | Phase::Degraded(_)) => Phase::Creating,
        (Phase::Ready, of_members) => of_members,
        (own, _) => own,
    };
    let connection = password::connection(context, &have.database, &facts.database, facts.reader_host.as_deref());
    let (id, tags) = (cluster.db_cluster_resource_id().unwrap_or_default(), from_list(cluster.tag_list()));
    Live { phase, connection, ..Live::new(id, tags, have, facts) }
}
