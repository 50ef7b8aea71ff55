//! Which of a type's fields a ProviderConfig's limits apply to, and which types no limit can hold.

use std::collections::BTreeMap;

use itertools::Itertools;
use parking_lot::Mutex;
use serde_json::Value;
use windlass_contract::{Error, Result};
use windlass_crds::limited::{Limited, Listing};

use super::corrections::matches;
use super::fields::spec_path;
use super::node::{Form, Node, join};
use super::parent_ids::type_of_field;
use super::relations::{self, short_name};
use super::resource_type::ResourceType;

const RUNS_TEMPLATES: &str = "it runs templates or commands with the ProviderConfig's own rights";
const GRANTS_RIGHTS: &str = "it grants rights in the account outside IAM's roles and users";
const REACHES_ALL: &str = "it can reach the resources or the data of the whole account";
const SETS_ACCOUNT: &str = "it changes a setting of the whole account";

/// The types that act beyond their own resource, by the reason. A type whose identifier is the account does too.
pub const PRIVILEGED: [(&str, &str); 4] = [
    (
        RUNS_TEMPLATES,
        "Athena::DataCatalog Cloud9::* CloudFormation::* Config::* ControlTower::* ElasticBeanstalk::* LaunchWizard::* \
        MGN::* Proton::* SSM::Association SSM::MaintenanceWindow* SSMQuickSetup::* SageMaker::Project ServerlessRepo::* \
        ServiceCatalog::*",
    ),
    (
        GRANTS_RIGHTS,
        "AccountAccess::* IAM::ServiceLinkedRole IdentityStore::* LakeFormation::* Logs::Integration Organizations::* \
        RolesAnywhere::* S3::AccessGrant* SSO::* SecurityLake::*",
    ),
    (
        REACHES_ALL,
        "ARCZonalShift::* Backup::BackupSelection Backup::LegalHold CertificateManager::* CloudTrail::* CloudWatch::MetricStream ComputeOptimizer::* DLM::* \
        Events::EventBusPolicy FMS::* Logs::AccountPolicy Logs::ResourcePolicy Oam::* ObservabilityAdmin::* \
        OpenSearchServerless::*Policy RAM::* Rbin::* ResourceGroups::TagSyncTask SSM::ResourceDataSync \
        SSM::ResourcePolicy XRay::ResourcePolicy",
    ),
    (
        SETS_ACCOUNT,
        "ApiGateway::Account Bedrock::EnforcedGuardrailConfiguration BillingConductor::* CodeBuild::SourceCredential \
        Detective::* DevOpsGuru::* EC2::VPCBlockPublicAccessExclusion ECR::Pull* ECR::RepositoryCreationTemplate \
        GuardDuty::* InspectorV2::* Invoicing::* IoT::ResourceSpecificLogging Macie::* ResourceExplorer2::* \
        SES::ReceiptFilter SES::VdmAttributes SSM::ServiceSetting SecurityHub::* SupportApp::* XRay::SamplingRule",
    ),
];
const ACCOUNT_PARTS: [&str; 6] = ["Account", "AccountId", "AwsAccountId", "CatalogId", "Region", "RegistryId"];

/// These give rights to a group, or to a role or user that may have no boundary.
const UNBOUNDED: &str = "IAM::AccessKey IAM::Group IAM::*Policy IAM::UserToGroupAddition";

/// The properties that put the resource, or a copy of its data, in a region.
pub const REGIONS: &[(&str, &str)] = &[
    ("Cassandra::Keyspace", "ReplicationSpecification.RegionList"),
    ("Cassandra::Table", "ReplicaSpecifications.Region"),
    ("Chime::MediaPipelineKinesisVideoStreamPool", "StreamConfiguration.Region"),
    ("Chime::SipMediaApplication", "AwsRegion"),
    ("Chime::VoiceConnector", "AwsRegion"),
    ("CloudFormation::StackSet", "StackInstancesGroup.Regions"),
    ("CodePipeline::Pipeline", "ArtifactStores.Region Stages.Actions.Region"),
    ("Cognito::UserPoolReplica", "RegionName"),
    (
        "DLM::LifecyclePolicy",
        "CrossRegionCopyTargets.TargetRegion PolicyDetails.Schedules.CrossRegionCopyRules.TargetRegion",
    ),
    ("DSQL::Cluster", "MultiRegionProperties.WitnessRegion"),
    ("DataZone::Environment", "EnvironmentAccountRegion"),
    ("DynamoDB::GlobalTable", "GlobalTableWitnesses.Region Replicas.Region"),
    ("EC2::TransitGatewayPeeringAttachment", "PeerRegion"),
    ("EC2::VPCPeeringConnection", "PeerRegion"),
    ("ECR::ReplicationConfiguration", "ReplicationConfiguration.Rules.Destinations.Region"),
    ("EFS::FileSystem", "ReplicationConfiguration.Destinations.Region"),
    ("ElastiCache::GlobalReplicationGroup", "Members.ReplicationGroupRegion"),
    ("GlobalAccelerator::EndpointGroup", "EndpointGroupRegion"),
    ("ImageBuilder::DistributionConfiguration", "Distributions.Region"),
    ("Lambda::WebFunctionEndpoint", "Regions"),
    ("Lex::Bot", "Replication.ReplicaRegions"),
    ("MediaConnect::RouterInput", "RegionName"),
    ("MediaConnect::RouterNetworkInterface", "RegionName"),
    ("MediaConnect::RouterOutput", "RegionName"),
    ("Notifications::NotificationHub", "Region"),
    ("PaymentCryptography::Key", "ReplicationRegions"),
    ("Redshift::Cluster", "DestinationRegion"),
    ("RedshiftServerless::Namespace", "SnapshotCopyConfigurations.DestinationRegion"),
    ("Route53GlobalResolver::GlobalResolver", "Regions"),
    ("SES::MultiRegionEndpoint", "Details.RouteDetails.Region"),
    ("SNS::Subscription", "Region"),
    ("SSMIncidents::ReplicationSet", "Regions.RegionName"),
    ("SecurityLake::DataLake", "ReplicationConfiguration.Regions"),
    ("ServiceCatalog::CloudFormationProvisionedProduct", "ProvisioningPreferences.StackSetRegions"),
];

/// What AWS requires or expects in front of a name.
const NAME_STARTS: &[(&str, &[&str])] = &[
    ("KMS::Alias", &["alias/"]),
    ("Logs::LogGroup", &["/", "/aws/lambda/", "/aws/vendedlogs/"]),
    ("PaymentCryptography::Alias", &["alias/"]),
    ("SSM::Parameter", &["/"]),
];

/// Their names are DNS names, or words that AWS prescribes. No prefix applies to those.
const UNPREFIXED: &str = "Amplify::Domain ApiGateway::DomainName* ApiGatewayV2::DomainName AppSync::DomainName \
    Cognito::Terms Lightsail::Domain Route53::TrafficPolicyInstance ServiceDiscovery::*DnsNamespace \
    VpcLattice::DomainVerification";

fn is_among(patterns: &str, type_: &ResourceType) -> bool {
    patterns.split_whitespace().any(|pattern| matches(pattern, short_name(type_)))
}

/// Why a ProviderConfig has to list the type's kind by name, if it has to.
pub fn privilege(type_: &ResourceType) -> Option<&'static str> {
    let listed = PRIVILEGED.iter().find(|(_, patterns)| is_among(patterns, type_)).map(|(reason, _)| *reason);
    listed.or(type_.identifier.iter().all(|part| ACCOUNT_PARTS.contains(&part.as_str())).then_some(SETS_ACCOUNT))
}

/// It stays in memory, as the type does.
pub fn limited(type_: &'static ResourceType) -> Limited {
    static MADE: Mutex<BTreeMap<&str, Limited>> = Mutex::new(BTreeMap::new());
    *MADE.lock().entry(type_.name).or_insert_with(|| {
        let field = |path: &str| -> &'static str { spec_path(type_, path).leak() };
        let fields =
            |paths: Vec<String>| -> &'static [&'static str] { paths.iter().map(|it| field(it)).collect_vec().leak() };
        let (name, privilege, is_exempt) = (short_name(type_), privilege(type_), has_exempt_name(type_));
        let regions = REGIONS.iter().filter(|it| it.0 == name).flat_map(|it| it.1.split(' ')).map(String::from);
        let escapes = [Some(RUNS_TEMPLATES), Some(GRANTS_RIGHTS)].contains(&privilege) || is_among(UNBOUNDED, type_);
        Limited {
            listing: privilege.map_or(Listing::UnderLimits, Listing::ByName),
            name: type_.name_property.as_deref().filter(|_| !is_exempt).map(field),
            part_names: fields(if is_exempt { vec![] } else { other_names(type_) }),
            name_starts: NAME_STARTS.iter().find(|it| it.0 == name).map(|it| it.1).unwrap_or_default(),
            has_exempt_name: is_exempt,
            regions: fields(regions.collect()),
            tag_lists: fields(tag_lists(type_, &type_.root(), "")),
            boundary: (name == "IAM::User").then(|| field("PermissionsBoundary")),
            escapes_boundary: escapes,
            ..Limited::USUAL
        }
    })
}

/// A name that counts only inside a parent, as a stage's does in its API, needs no prefix.
fn has_exempt_name(type_: &ResourceType) -> bool {
    let is_parent = |part: &String| {
        let is_choice = type_.root().at(part).is_none_or(|node| node.keyword("enum").is_some());
        let is_own = type_.name_property.as_ref() == Some(part) || type_.read_only.covers(part);
        !is_choice && !is_own && !ACCOUNT_PARTS.contains(&part.as_str())
    };
    let parents = type_.identifier.iter().filter(|part| is_parent(part)).count();
    // Without a name property, one of the given parts may be the name.
    is_among(UNPREFIXED, type_) || parents > usize::from(type_.name_property.is_none())
}

/// The names of a type without a name property: `Family`, `LayerName` in a LayerVersion, or `CachePolicyConfig.Name`.
fn other_names(type_: &ResourceType) -> Vec<String> {
    let (root, kind) = (type_.root(), type_.kind());
    let is_own = |path: &String| {
        let is_related = relations::rows(type_).iter().any(|row| row.path == path) || type_of_field(path).is_some();
        let is_text = root.at(path).is_some_and(|node| node.form() == Form::String && node.keyword("enum").is_none());
        is_text && !is_related && !type_.read_only.covers(path)
    };
    let candidates = root.field_names().unique().flat_map(|name| match name.strip_suffix("Name") {
        Some(stem) if kind.starts_with(stem) || type_.identifier == [name] => vec![name.to_owned()],
        _ if name == "Family" && kind.ends_with("TaskDefinition") => vec![name.to_owned()],
        _ if name.starts_with(kind) => vec![join(name, "Name"), join(name, &format!("{kind}Name"))],
        _ => vec![],
    });
    candidates.filter(|path| type_.name_property.is_none() && is_own(path)).collect()
}

/// The lists of keys and values that tag a part of the resource, or what it launches.
fn tag_lists(type_: &ResourceType, node: &Node, path: &str) -> Vec<String> {
    const DEEPEST: usize = 3;
    const SELECTORS: [&str; 5] = ["Condition", "Exclu", "Filter", "Selection", "Target"];
    let mut found = Vec::new();
    for name in node.field_names().unique().filter(|name| !SELECTORS.iter().any(|word| name.contains(word))) {
        let (Some(inner), path) = (node.field(name).map(|it| it.element()), join(path, name)) else { continue };
        let is_usual = type_.tagging.as_ref().is_some_and(|tagging| tagging.property == path);
        if name == "Tags" && !is_usual && inner.field("Key").and(inner.field("Value")).is_some() {
            found.push(path);
        } else if path.split('.').count() <= DEEPEST {
            found.extend(tag_lists(type_, &inner, &path));
        }
    }
    found
}

/// If AWS resolved a dynamic reference, it would read any secret or parameter with the ProviderConfig's rights.
pub fn refuse_dynamic_references(type_: &ResourceType, properties: &Value) -> Result<()> {
    let mut fields = properties.as_object().into_iter().flatten();
    match fields.find(|(_, value)| value.to_string().contains("{{resolve:")) {
        Some((name, _)) if privilege(type_) != Some(RUNS_TEMPLATES) => Err(Error::invalid(
            &spec_path(type_, name),
            "CloudFormation's dynamic references are not supported. Use spec.valuesFrom, or the field's SecretRef",
        )),
        _ => Ok(()),
    }
}
