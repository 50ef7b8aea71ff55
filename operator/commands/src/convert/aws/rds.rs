//! Databases, with their groups and a cluster's instances.
//!
//! Upbound's provider and the community's spell many fields differently, and each kind differently again.
//! So a field is looked for under every spelling.

use itertools::Itertools;
use serde_json::{Map, Value, json};

use super::common::{Converter, becomes, check_complete, part_of, set_external_name, used_by};
use super::iam::ROLE;
use super::kms::KEY;
use super::network::{GROUP, SUBNET};
use crate::convert::fields::Fields;
use crate::convert::input::Link;
use crate::convert::source::{Source, text};

const INSTANCE: &str = "rds.Instance";
const CLUSTER: &str = "rds.Cluster";
const MEMBERS: [&str; 2] = ["rds.ClusterInstance", "rds.DBInstance"];
const SUBNET_GROUP: &str = "rds.SubnetGroup";
const PARAMETER_GROUP: &str = "rds.ParameterGroup";
const CLUSTER_PARAMETER_GROUP: &str = "rds.ClusterParameterGroup";

const DEFAULTS: &[&str] = &[
    "availabilityZone",
    "availabilityZones",
    "backtrackWindow=0",
    "backupTarget=region",
    "clusterMembers",
    "clusterScalabilityType=standard",
    "customerOwnedIpEnabled=false",
    "databaseInsightsMode=standard",
    "dedicatedLogVolume=false",
    "deleteAutomatedBackups=true",
    "enableGlobalWriteForwarding=false",
    "enableLocalWriteForwarding=false",
    "engineMode=provisioned",
    "iops=0",
    "monitoringInterval=0",
    "performanceInsightsEnabled=false",
    "performanceInsightsRetentionPeriod=0",
    "port=0",
    "storageThroughput=0",
];
const GROUP_DEFAULTS: &[&str] = &["description=Managed by Terraform", "skipDestroy=false"];

pub const KINDS: &[Converter] = &[
    becomes(INSTANCE, "DBInstance", instance).late_init(DEFAULTS),
    becomes(CLUSTER, "DBCluster", cluster).late_init(DEFAULTS),
    part_of(MEMBERS[0], "clusterIdentifier", CLUSTER).late_init(DEFAULTS),
    part_of(MEMBERS[1], "dbClusterIdentifier", CLUSTER).late_init(DEFAULTS),
    used_by(SUBNET_GROUP, INSTANCE).late_init(GROUP_DEFAULTS),
    used_by(PARAMETER_GROUP, INSTANCE).late_init(GROUP_DEFAULTS),
    used_by(CLUSTER_PARAMETER_GROUP, CLUSTER).late_init(GROUP_DEFAULTS),
];

/// Windlass's field, and its spellings in Crossplane.
type Spellings = &'static [(&'static str, &'static [&'static str])];

const OF_DATABASE: Spellings = &[
    ("applyImmediately", &["applyImmediately", "applyModificationsImmediately"]),
    ("cloudwatchLogsExports", &["enabledCloudwatchLogsExports", "enableCloudwatchLogsExports"]),
    ("iamDatabaseAuthenticationEnabled", &["iamDatabaseAuthenticationEnabled", "enableIAMDatabaseAuthentication"]),
    ("skipFinalSnapshot", &["skipFinalSnapshot", "skipFinalSnapshotBeforeDeletion"]),
    ("databaseName", &["databaseName", "dbName"]),
    ("username", &["username", "masterUsername"]),
];
const OF_SERVER: Spellings = &[
    ("caCertificateIdentifier", &["caCertIdentifier", "caCertificateIdentifier"]),
    ("instanceClass", &["instanceClass", "dbInstanceClass"]),
    ("performanceInsightsEnabled", &["performanceInsightsEnabled", "enablePerformanceInsights"]),
];

fn instance(instance: &mut Fields) {
    match identifier(instance) {
        None if instance.source.external_name().is_some() => {
            instance.lose("identifier", "Windlass finds the database by its identifier, which is not known. Add it");
            instance.external_name = Some(String::new());
        }
        name => set_external_name(instance, name),
    }
    database(instance);
    server(instance);
    instance.rename(&[("multiAz", "multiAZ"), ("name", "databaseName")]);
    instance.keep(&["allocatedStorage", "maxAllocatedStorage", "iops", "storageThroughput", "multiAZ"]);
    instance.keep(&["characterSetName", "databaseInsightsMode", "licenseModel", "timezone"]);
    // A default group changes with the major version.
    instance.set("optionGroupName", instance.take_text("optionGroupName").filter(|it| !it.starts_with("default:")));
    let field = spelling(instance, &["parameterGroupName", "dbParameterGroupName"]);
    parameter_group(instance, field, PARAMETER_GROUP);
}

fn cluster(cluster: &mut Fields) {
    database(cluster);
    // Aurora shows 1 GiB, whatever it holds.
    cluster.ignore_if("allocatedStorage", "1");
    cluster.keep(&["backtrackWindow"]);
    cluster.rename(&[("enableHttpEndpoint", "httpEndpointEnabled"), ("enableHTTPEndpoint", "httpEndpointEnabled")]);
    let scaling = spelling(cluster, &["serverlessv2ScalingConfiguration", "serverlessV2ScalingConfiguration"]);
    cluster.block(scaling, "serverlessV2Scaling", |scaling| {
        scaling.ignore_if("secondsUntilAutoPause", "0");
        scaling.keep(&["minCapacity", "maxCapacity", "secondsUntilAutoPause"]);
    });
    parameter_group(cluster, "dbClusterParameterGroupName", CLUSTER_PARAMETER_GROUP);
    // It only names the instances' group for the time of a major upgrade.
    cluster.ignore(&["dbInstanceParameterGroupName"]);

    let members = MEMBERS.iter().flat_map(|kind| cluster.input.companions(cluster.source, kind));
    let groups = members.map(|member| Fields::of(cluster.input, member, cluster.source));
    let groups = groups.map(|member| group(&member, "dbParameterGroupName", PARAMETER_GROUP)).collect_vec();
    let shared = match groups.first() {
        Some(Some(Group::Declared(first))) => Some(*first).filter(|first| {
            groups.iter().all(|other| matches!(other, Some(Group::Declared(it)) if it.position == first.position))
        }),
        _ => None,
    };
    if let Some(shared) = shared {
        cluster.set("instanceParameters", parameters(cluster, shared));
    }
    let prefix = format!("{}-", cluster.source.cloud_name().to_lowercase());
    for kind in MEMBERS {
        cluster.fold(kind, &["instances"], |fields| member(fields, &prefix, shared.is_some()));
    }
    check_complete(cluster, &["instances"], "clusterMembers");
    check_complete(cluster, &["instances"], "dbClusterMembers");
}

fn member(member: &mut Fields, prefix: &str, has_instance_parameters: bool) {
    let name = identifier(member).unwrap_or_else(|| member.source.cloud_name().to_lowercase());
    member.set("name", name.strip_prefix(prefix).unwrap_or(&name));
    member.set("externalName", Some(&name).filter(|name| !name.starts_with(prefix)));
    server(member);
    member.keep(&["promotionTier"]);
    window(member, "preferredMaintenanceWindow", &["preferredMaintenanceWindow"]);
    let group = group(member, "dbParameterGroupName", PARAMETER_GROUP).filter(|_| !has_instance_parameters);
    member.set("parameterGroupName", group.map(Group::into_name));
    // The cluster decides these.
    member.ignore(&["applyImmediately", "copyTagsToSnapshot", "dbSubnetGroupName", "engine", "engineVersion"]);
    member.ignore(&["preferredBackupWindow", "skipFinalSnapshot", "forceDestroy"]);
    if member.source.is_live() {
        member.ignore(&["allocatedStorage", "backupRetentionPeriod", "dbName", "deletionProtection", "kmsKeyID"]);
        member.ignore(&["enableIAMDatabaseAuthentication", "licenseModel", "masterUsername", "multiAZ", "port"]);
        member.ignore(&["networkType", "optionGroupName", "storageEncrypted", "storageType", "vpcSecurityGroupIDs"]);
    }
    ignore_tags_of_host(member);
    member.out = json!({"instances": [member.out]});
}

/// An instance's name in AWS. Newer releases of Upbound's provider keep its resource id as the external name.
fn identifier(fields: &Fields) -> Option<String> {
    let source = fields.source;
    let is_id = |name: &&str| name.strip_prefix("db-").is_some_and(|id| id.len() == 26 && id == id.to_uppercase());
    let given = fields.take_text("identifier").or_else(|| source.observed("identifier").as_str().map(String::from));
    let name = if source.is_community() { Some(source.cloud_name()) } else { source.external_name() };
    let name = given.or(name.filter(|name| !is_id(name)).map(String::from));
    if name.is_some() {
        fields.ignore(&["identifierPrefix"]);
    }
    name.map(|name| name.to_lowercase())
}

fn database(fields: &mut Fields) {
    keep_any(fields, OF_DATABASE);
    fields.keep(&["engine", "engineVersion", "engineLifecycleSupport", "allowMajorVersionUpgrade", "port"]);
    fields.keep(&["backupRetentionPeriod", "copyTagsToSnapshot", "deleteAutomatedBackups", "deletionProtection"]);
    fields.keep(&["manageMasterUserPassword", "networkType", "storageEncrypted", "storageType"]);
    window(fields, "preferredBackupWindow", &["backupWindow", "preferredBackupWindow"]);
    window(fields, "preferredMaintenanceWindow", &["maintenanceWindow", "preferredMaintenanceWindow"]);
    link_any(fields, "kmsKeyId", &["kmsKeyID"], KEY);
    link_any(fields, "masterUserSecretKmsKeyId", &["masterUserSecretKMSKeyID"], KEY);
    let ids = spelling(fields, &["vpcSecurityGroupIds", "vpcSecurityGroupIDs"]);
    fields.links(ids, spelling(fields, &["vpcSecurityGroupId", "vpcSecurityGroupID"]), GROUP, "securityGroupIds");
    match group(fields, "dbSubnetGroupName", SUBNET_GROUP) {
        Some(Group::Declared(declared)) => {
            let subnets =
                embed_group(fields, declared).converted(|it| it.links("subnetIds", "subnetId", SUBNET, "subnetIds"));
            subnets.as_object().into_iter().flatten().for_each(|(field, value)| fields.set(field, value));
        }
        named => fields.set("subnetGroupName", named.map(Group::into_name)),
    }
    let last = spelling(fields, &["finalSnapshotIdentifier", "finalDBSnapshotIdentifier"]);
    if fields.take_text(last).is_some() && fields.out["skipFinalSnapshot"] != true {
        fields.lose_cosmetic(last, "Windlass gives each final snapshot a name of its own. Do without it");
    }
    restore(fields);
    password(fields);
}

fn server(fields: &mut Fields) {
    keep_any(fields, OF_SERVER);
    fields.keep(&["autoMinorVersionUpgrade", "availabilityZone", "monitoringInterval", "publiclyAccessible"]);
    fields.keep(&["performanceInsightsRetentionPeriod"]);
    link_any(fields, "monitoringRoleArn", &["monitoringRoleARN"], ROLE);
    link_any(
        fields,
        "performanceInsightsKmsKeyId",
        &["performanceInsightsKMSKeyID", "performanceInsightsKMSKeyId"],
        KEY,
    );
}

/// A database that exists has left its snapshot behind, and must not go back to it if it is ever lost.
fn restore(fields: &mut Fields) {
    if fields.source.is_live() {
        return fields.ignore(&["snapshotIdentifier", "restoreFrom", "restoreToPointInTime", "s3Import"]);
    }
    fields.ignore_if("restoreFrom.source", "Snapshot");
    let paths = ["snapshotIdentifier", "restoreFrom.snapshot.snapshotIdentifier"];
    fields.rename(&paths.map(|path| (path, "restoreFrom.snapshot")));
}

fn password(fields: &mut Fields) {
    let source = fields.source;
    let field = spelling(fields, &["passwordSecretRef", "masterPasswordSecretRef", "masterUserPasswordSecretRef"]);
    let is_generated = fields.take_flag(spelling(fields, &["autoGeneratePassword", "autogeneratePassword"]));
    let (secret, is_generated) = (fields.take(field), is_generated == Some(true));
    if fields.out["manageMasterUserPassword"] == true {
        return;
    }
    // A manifest from Git does not show whether its database exists.
    if is_generated && !source.is_live() {
        let remark = "Windlass generates the password of a new database, but does not know that of one that exists. \
            For a take-over, convert the object from the cluster, or its password may go with Crossplane's Secret";
        return fields.note(field, remark);
    }
    if secret.is_null() {
        if source.is_live() && source.spec["writeConnectionSecretToRef"].is_object() && source.is_community() {
            let problem = "its password is only in the connection Secret, which goes with Crossplane's object";
            source.lose("", format!("{problem}. Copy it to a Secret of your own, and name that in the manifest"));
        }
        return;
    }
    if secret["namespace"].as_str().is_some_and(|namespace| Some(namespace) != source.namespace.as_deref()) {
        return fields.lose(field, "a Secret is read in the object's own namespace. Copy it there, and name the copy");
    }
    if is_generated {
        let remark = "this Secret may go with Crossplane's object. Windlass stores the password when it takes over";
        fields.note(field, &format!("{remark}, so remove passwordSecretRef then"));
    }
    // Crossplane has kept the database in step with this Secret, so a take-over need not reset the password.
    fields.set("passwordSecretRef", json!({"name": secret["name"], "key": secret["key"], "alreadySet": true}));
}

enum Group<'a> {
    /// Its manifest says what it holds.
    Declared(&'a Source),
    Named(String),
}

impl Group<'_> {
    fn into_name(self) -> String {
        match self {
            Self::Declared(group) => group.cloud_name().into(),
            Self::Named(name) => name,
        }
    }
}

/// The subnet group or parameter group that a field names. `None` for AWS's default.
fn group<'a>(fields: &Fields<'a>, field: &str, kind: &str) -> Option<Group<'a>> {
    match fields.resolve(field, kind, true)? {
        Link::Object(group, _) => {
            let actions = group.spec["managementPolicies"].as_array();
            let is_declared = actions.is_none_or(|actions| actions.iter().any(|it| it == "*" || it == "Create"));
            Some(if is_declared { Group::Declared(group) } else { Group::Named(group.cloud_name().into()) })
        }
        Link::Value(name) => {
            Some(text(name)).filter(|name| name != "default" && !name.starts_with("default.")).map(Group::Named)
        }
        Link::Name(_) | Link::Labels(_) => {
            fields.lose(field, "its group is not in the input. Convert them together, or give the group's name");
            None
        }
    }
}

fn parameter_group(fields: &mut Fields, field: &str, kind: &str) {
    match group(fields, field, kind) {
        Some(Group::Declared(declared)) => fields.set("parameters", parameters(fields, declared)),
        named => fields.set("parameterGroupName", named.map(Group::into_name)),
    }
}

/// The family follows from the engine, and the way to apply a parameter from the parameter.
fn parameters<'a>(database: &Fields<'a>, group: &'a Source) -> Map<String, Value> {
    let group = embed_group(database, group);
    group.ignore(&["family", "dbParameterGroupFamily"]);
    let items = group.items(spelling(&group, &["parameter", "parameters"]));
    let pairs = items.iter().filter_map(|item| {
        item.ignore(&["applyMethod"]);
        let value = spelling(item, &["value", "parameterValue"]);
        let (name, text) = (item.take_text(spelling(item, &["name", "parameterName"])), item.take_text(value));
        if name.is_none() || (text.is_none() && item.peek(value) != "") {
            item.lose(value, "a parameter needs a name and a value. Give both");
            return None;
        }
        Some((name?, json!(text.unwrap_or_default())))
    });
    pairs.collect()
}

/// Several databases may use one group, and each gets its values. Windlass never changes or deletes the group itself.
fn embed_group<'a>(database: &Fields<'a>, group: &'a Source) -> Fields<'a> {
    group.read_again();
    group.is_left_alone.set(true);
    let fields = database.embed(group);
    ignore_tags_of_host(&fields);
    fields
}

/// A database's tags go on its parts too.
fn ignore_tags_of_host(part: &Fields) {
    if *part.peek("tags") == part.host.spec["forProvider"]["tags"] {
        part.ignore(&["tags"]);
    }
}

/// AWS also takes an hour of one digit.
fn window(fields: &mut Fields, to: &str, spellings: &[&'static str]) {
    let padded = |time: &str| time.split(':').map(|part| format!("{part:0>2}")).join(":");
    let window = fields.take_text(spelling(fields, spellings));
    fields.set(to, window.map(|window| window.split('-').map(padded).join("-")));
}

/// The spelling under which the field is set, or else a reference for it. Otherwise the first.
fn spelling(fields: &Fields, spellings: &[&'static str]) -> &'static str {
    let all = || spellings.iter().copied();
    let is_referred = |name: &&str| fields.has_reference(name) || fields.has(&format!("{name}Refs"));
    all().find(|name| fields.has(name)).or_else(|| all().find(is_referred)).or_else(|| all().next()).unwrap_or_default()
}

fn keep_any(fields: &mut Fields, table: Spellings) {
    table.iter().for_each(|(to, spellings)| fields.rename(&[(spelling(fields, spellings), to)]));
}

fn link_any(fields: &mut Fields, to: &'static str, others: &[&'static str], kind: &str) {
    let spellings = [others, &[to]].concat();
    fields.link(spelling(fields, &spellings), kind, to);
    // The community provider spells some references otherwise than their values.
    fields.ignore(&spellings);
}
