use aws_sdk_eks::types::{self as sdk, LogSetup, LogType, Logging, VpcConfigRequest};
use windlass_contract::Reason;
use windlass_crds::aws::eks::cluster::*;

use super::{LastUpdate, MODE, auto_mode, connection, numbers, outposts, started};
use crate::cidr;
use crate::resource::CREATE;
use crate::resource::prelude::*;

/// EKS changes the mode only in this order, and only by one step in an update.
const MODES: [&str; 3] = ["CONFIG_MAP", "API_AND_CONFIG_MAP", "API"];
/// The note of the mode that the create was given. It is kept only while replies have no `accessConfig`.
const CREATED_WITH_MODE: &str = "createdWithMode";

pub struct Cluster;

/// EKS takes one kind of change in an update.
#[derive(Clone, Copy, PartialEq)]
pub enum Call {
    Protection,
    Endpoint,
    Network,
    Access,
    Logging,
    Support,
    ZonalShift,
    AutoMode,
    Encryption,
    Version,
}

#[derive(Clone, Default)]
pub struct Extra {
    /// The noted mode, if it stands in for a missing `accessConfig`.
    noted_mode: Option<String>,
    load_balancing: Option<sdk::ElasticLoadBalancing>,
    /// It is read only while Auto Mode is to be turned on.
    role_refuses_tags: bool,
}

impl Resource for Cluster {
    type Api = Object;
    type Call = Call;
    type Extra = Extra;

    const DESCRIPTOR: AwsDescriptor = AwsDescriptor {
        holds_data: true,
        read_actions: "eks:DescribeCluster eks:DescribeUpdate iam:GetRole",
        write_actions: "eks:AssociateEncryptionConfig eks:CreateCluster eks:DeleteCluster eks:TagResource
            eks:UntagResource eks:UpdateClusterConfig eks:UpdateClusterVersion kms:CreateGrant kms:DescribeKey",
        command_actions: "eks:ListClusters",
        passes_roles_to: "ec2 eks",
        links_roles_for: "eks",
        ..super::EKS
    };
    const NAME: NameRule = NameRule::Given(1, 100, "-_");
    const FIELDS: &[Field<Call>] = &[
        Field::fixed("roleArn"),
        Field::fixed("kubernetesNetworkConfig.ipFamily"),
        Field::fixed("kubernetesNetworkConfig.serviceIpv4Cidr"),
        Field::fixed("outpostConfig.outpostArn"),
        Field::fixed("outpostConfig.controlPlaneInstanceType"),
        Field::fixed("outpostConfig.controlPlanePlacement"),
        Field::fixed("outpostConfig.etcdInstanceType"),
        Field::fixed("outpostConfig.etcdPlacement"),
        Field::value("deletionProtection", Call::Protection),
        Field::value("vpcConfig.endpointPublicAccess", Call::Endpoint).widens(access::eks::public_endpoint),
        Field::value("vpcConfig.endpointPrivateAccess", Call::Endpoint),
        Field::value("vpcConfig.publicAccessCidrs", Call::Endpoint).widens(access::eks::public_endpoint),
        Field::value("vpcConfig.subnetIds", Call::Network),
        Field::value("vpcConfig.securityGroupIds", Call::Network)
            .or("[]")
            .widens_on_edit(|it| it.added("adds the security group {}")),
        Field::value(MODE, Call::Access),
        Field::value("logging", Call::Logging).or("[]"),
        Field::value("supportType", Call::Support).or("\"EXTENDED\""),
        Field::value("zonalShift", Call::ZonalShift).or("false"),
        Field::value("autoMode", Call::AutoMode).widens_on_edit(auto_mode::admitted_role),
        Field::value("encryptionConfig", Call::Encryption),
        Field::value("version", Call::Version),
        Field::uncompared("accessConfig.bootstrapClusterCreatorAdminPermissions"),
        Field::uncompared("bootstrapSelfManagedAddons"),
        Field::uncompared("forceDestroy"),
    ];
    const IMPLIED: &[(&str, &str)] = &[
        ("vpcConfig.endpointPublicAccess", "true"),
        ("vpcConfig.endpointPrivateAccess", "false"),
        ("vpcConfig.publicAccessCidrs", r#"["0.0.0.0/0"]"#),
        ("kubernetesNetworkConfig.ipFamily", r#""ipv4""#),
        ("kubernetesNetworkConfig.serviceIpv4Cidr", r#""10.100.0.0/16""#),
        ("kubernetesNetworkConfig.serviceIpv4Cidr", r#""172.20.0.0/16""#),
        ("deletionProtection", "false"),
        ("autoMode.enabled", "false"),
    ];

    fn allows_deletion(spec: &Parameters) -> Option<bool> {
        Some(spec.force_destroy == Some(true) || spec.deletion_protection == Some(false))
    }

    fn prepare(spec: &mut Parameters, _: &Context) -> Result<()> {
        let network = spec.kubernetes_network_config.as_mut();
        if let Some(range) = network.and_then(|network| network.service_ipv4_cidr.as_mut()) {
            cidr::ipv4("kubernetesNetworkConfig.serviceIpv4Cidr", range, 12..=24)?;
        }
        cidr::all("vpcConfig.publicAccessCidrs", spec.vpc_config.public_access_cidrs.iter_mut().flatten())
    }

    async fn read(aws: &Caller<'_>, spec: &Parameters) -> Answer<Reading<Self>> {
        let update = LastUpdate::read(aws, aws.eks().describe_update()).await?;
        let cluster = super::describe_cluster(aws).await?;
        let mut extra = Extra::default();
        if auto_mode::is_on(spec)
            && !aws.is_deleting()
            && !cluster.as_ref().is_some_and(|it| auto_mode::from_sdk(it).enabled)
        {
            extra.role_refuses_tags = auto_mode::role_refuses_tags(aws, &spec.role_arn).await?;
        }
        let Some(cluster) = cluster else { return Ok(Reading { live: None, extra }) };
        // The ARN is the same for a later cluster of this name.
        let id = cluster.created_at.map(|time| time.secs().to_string()).unwrap_or_default();
        let mut facts = facts(&cluster);
        let (connection, tags) = (connection::entries(aws, &facts), super::from_map(cluster.tags.clone()));
        // The id enters the nodes' user data, so showing it for a spec that says nothing of Outposts could replace them.
        facts.local_cluster_id.take_if(|_| !aws.context.manages(outposts::FIELD, spec.outpost_config.is_some()));
        extra.noted_mode =
            aws.context.memory.notes.get(CREATED_WITH_MODE).filter(|_| cluster.access_config.is_none()).cloned();
        extra.load_balancing = cluster.kubernetes_network_config().and_then(|it| it.elastic_load_balancing.clone());
        let live = Live { connection, ..Live::new(id, tags, settings(&cluster, extra.noted_mode.as_ref()), facts) };
        Ok(update.applied_to(live, text(&cluster.status), issues!(cluster)).with(extra))
    }

    fn complete(want: &mut Parameters, reading: &Reading<Self>) -> Result<()> {
        match &reading.live {
            Some(live) => auto_mode::keep_pools(want, &live.spec),
            None => outposts::default_to_private(want),
        }
        let present = reading.live.as_ref().and_then(|live| mode(&live.spec));
        if let Some(access) = want.access_config.as_mut().filter(|_| present == Some(0)) {
            access.authentication_mode =
                access.authentication_mode.take().map(|mode| if mode == MODES[2] { MODES[1].into() } else { mode });
        }
        Ok(())
    }

    fn refine(planner: &mut Planner<Self>) {
        let State { want, have, extra, .. } = &*planner.state.clone();
        planner.plan.notes.extend(extra.noted_mode.clone().map(|mode| (CREATED_WITH_MODE.into(), mode)));
        if let Some(create) = planner.change(CREATE) {
            create.notes.push((CREATED_WITH_MODE.into(), initial_mode(want).into()));
        }
        if planner.context.manages(outposts::FIELD, want.outpost_config.is_some()) {
            planner.plan.managed.insert(outposts::FIELD.into());
        }
        if planner.live.is_none() && !outposts::has_ebs(want) {
            planner.plan.preview("localClusterId", Value::Null);
        }
        auto_mode::refine(planner, mode(want).max(mode(have)) == Some(0), extra.role_refuses_tags);
        for key in ["version", MODE, "encryptionConfig"] {
            planner.plan.warn(key, "cannot be undone");
        }
        let present = have.version.as_deref().unwrap_or_default();
        let minor = |version: &Option<String>| numbers(version.as_deref()?).pop();
        if let Some((wanted, minor)) = minor(&want.version).zip(minor(&have.version)) {
            let next = minor.saturating_add(1);
            if wanted < minor {
                let problem = format!("the cluster already runs {present}, and is never downgraded. Declare {present}");
                planner.refuse("version", Error::invalid("version", problem));
            } else if wanted > next {
                let problem = format!(
                    "the cluster runs {present}, and cannot skip a version. Declare 1.{next}, and wait for Ready"
                );
                planner.refuse("version", Error::invalid("version", problem));
            }
        }
        if planner.change("version").is_some() {
            planner.plan.preview("version", want.version.clone());
        }
        if mode(want) < mode(have) {
            let present = mode(have).map_or("", |position| MODES[position]);
            planner.refuse(MODE, Error::invalid(MODE, format!("EKS cannot go back from {present}. Declare that")));
        }
        if let Some(present) = &have.encryption_config {
            let problem = format!("cannot be changed in place, and AWS has {}. Restore it", present.key_arn);
            planner.refuse("encryptionConfig", Error::invalid("encryptionConfig.keyArn", problem));
        }
    }

    fn teardown(planner: &mut Planner<Self>) -> Result<()> {
        let State { want, have, .. } = &*planner.state;
        let mut steps = Vec::new();
        if planner.live.is_some_and(|live| live.phase != Phase::Deleting) && Self::allows_deletion(want) != Some(true) {
            steps.push("set spec.forProvider.forceDestroy: true".to_owned());
        }
        let mut cause = "the cluster holds the data of everything that runs in it";
        if have.deletion_protection == Some(true) {
            let Context { region, name, .. } = planner.context;
            steps.push(format!(
                "run aws eks update-cluster-config --region {region} --name {name} --no-deletion-protection"
            ));
            cause = "the cluster has deletion protection, which Windlass never lifts";
        }
        if steps.is_empty() {
            return Ok(());
        }
        let message =
            format!("{cause}. To delete it, {}. To keep it, set spec.deletionPolicy: Orphan", steps.join(" and "));
        Err(Error::terminal(Reason::DeletionProtected, message))
    }

    async fn create(aws: &Caller<'_>, State { want, .. }: &State<Self>, tags: &Tags) -> Answer<Outcome> {
        let access = want.access_config.clone().unwrap_or_default();
        let access = (sdk::CreateAccessConfigRequest::builder().authentication_mode(initial_mode(want).into()))
            .set_bootstrap_cluster_creator_admin_permissions(access.bootstrap_cluster_creator_admin_permissions);
        let auto = want.auto_mode.as_ref().filter(|auto| auto.enabled).map(|auto| auto_mode::switches(auto, None));
        let network = want.kubernetes_network_config.clone().unwrap_or_default();
        let addresses = (sdk::KubernetesNetworkConfigRequest::builder().set_ip_family(choice(&network.ip_family)))
            .set_service_ipv4_cidr(network.service_ipv4_cidr)
            .set_elastic_load_balancing(auto.as_ref().map(|auto| auto.load_balancing.clone()));
        let addresses = (want.kubernetes_network_config.is_some() || auto.is_some()).then(|| addresses.build());
        let vpc =
            endpoint(&want.vpc_config, &VpcConfig::default()).set_subnet_ids(Some(want.vpc_config.subnet_ids.clone()));
        let request =
            (aws.eks().create_cluster().name(aws.name()).role_arn(&want.role_arn).set_version(want.version.clone()))
                .resources_vpc_config(vpc.set_security_group_ids(want.vpc_config.security_group_ids.clone()).build())
                .access_config(access.build())
                .set_kubernetes_network_config(addresses)
                .set_encryption_config(encryption(want))
                .set_logging(logging(want))
                .set_deletion_protection(want.deletion_protection)
                .set_upgrade_policy(support(want))
                .set_zonal_shift_config(zonal_shift(want))
                .set_bootstrap_self_managed_addons(
                    want.bootstrap_self_managed_addons.or(auto.is_some().then_some(false)),
                )
                .set_compute_config(auto.as_ref().map(|auto| auto.compute.clone()))
                .set_storage_config(auto.map(|auto| auto.storage))
                .set_outpost_config(want.outpost_config.as_ref().map(outposts::to_sdk).transpose()?)
                .set_tags(super::to_map(tags));
        done(call!(aws, "eks:CreateCluster", request))
    }

    async fn edit(
        aws: &Caller<'_>,
        State { want, have, extra, .. }: &State<Self>,
        edit: &Edit<Call>,
    ) -> Answer<Outcome> {
        let (request, vpc) = (aws.eks().update_cluster_config().name(aws.name()), &want.vpc_config);
        let request = match edit.call {
            Call::Version => {
                let request = aws.eks().update_cluster_version().name(aws.name()).set_version(want.version.clone());
                return started(call!(aws, "eks:UpdateClusterVersion", request)?.update);
            }
            Call::Encryption => {
                let request = aws.eks().associate_encryption_config().cluster_name(aws.name());
                let request = request.set_encryption_config(encryption(want));
                return started(call!(aws, "eks:AssociateEncryptionConfig", request)?.update);
            }
            // What is left out of this call would go back to EKS's default, which is open to the world.
            Call::Endpoint => request.resources_vpc_config(endpoint(vpc, &have.vpc_config).build()),
            Call::Network => {
                let groups = vpc.security_group_ids.clone().or(have.vpc_config.security_group_ids.clone());
                let network = VpcConfigRequest::builder().set_subnet_ids(Some(vpc.subnet_ids.clone()));
                request.resources_vpc_config(network.set_security_group_ids(groups).build())
            }
            Call::Access => {
                let mode = mode(want).map(|position| MODES[position].into());
                request.access_config(sdk::UpdateAccessConfigRequest::builder().set_authentication_mode(mode).build())
            }
            Call::AutoMode => {
                let auto =
                    auto_mode::switches(&want.auto_mode.clone().unwrap_or_default(), extra.load_balancing.as_ref());
                let network =
                    sdk::KubernetesNetworkConfigRequest::builder().elastic_load_balancing(auto.load_balancing);
                request
                    .compute_config(auto.compute)
                    .storage_config(auto.storage)
                    .kubernetes_network_config(network.build())
            }
            Call::Protection => request.set_deletion_protection(want.deletion_protection),
            Call::Logging => request.set_logging(logging(want)),
            Call::Support => request.set_upgrade_policy(support(want)),
            Call::ZonalShift => request.set_zonal_shift_config(zonal_shift(want)),
        };
        started(call!(aws, "eks:UpdateClusterConfig", request)?.update)
    }

    tagging!();

    async fn delete(aws: &Caller<'_>, _: &State<Self>) -> Answer<()> {
        call!(aws, "eks:DeleteCluster", aws.eks().delete_cluster().name(aws.name())).map(drop)
    }

    async fn list(aws: &Caller<'_>) -> Answer<Vec<Listed>> {
        Ok(super::cluster_names(aws).await?.into_iter().map(Listed::named).collect())
    }
}

fn mode(spec: &Parameters) -> Option<usize> {
    let mode = spec.access_config.as_ref()?.authentication_mode.as_ref()?;
    MODES.iter().position(|known| known == mode)
}

/// The API's own default, CONFIG_MAP, would refuse every AccessEntry. AWS lists no access entries for an Outpost with
/// EBS, and the mode can be raised later but never lowered.
fn initial_mode(spec: &Parameters) -> &str {
    let usual = if outposts::has_ebs(spec) { MODES[0] } else { MODES[1] };
    spec.access_config.as_ref().and_then(|access| access.authentication_mode.as_deref()).unwrap_or(usual)
}

fn settings(cluster: &sdk::Cluster, noted_mode: Option<&String>) -> Parameters {
    let vpc_config = cluster.resources_vpc_config().map(|vpc| VpcConfig {
        subnet_ids: vpc.subnet_ids().to_vec(),
        security_group_ids: vpc.security_group_ids.clone(),
        endpoint_private_access: Some(vpc.endpoint_private_access),
        endpoint_public_access: Some(vpc.endpoint_public_access),
        public_access_cidrs: vpc.public_access_cidrs.clone().filter(|ranges| !ranges.is_empty()),
    });
    let logs = cluster.logging().into_iter().flat_map(|logging| logging.cluster_logging());
    let logs = logs.filter(|setup| setup.enabled == Some(true));
    let support_type = cluster.upgrade_policy().and_then(|policy| text(&policy.support_type));
    let mode = cluster.access_config().and_then(|access| text(&access.authentication_mode)).or(noted_mode.cloned());
    Parameters {
        version: cluster.version.clone(),
        role_arn: cluster.role_arn.clone().unwrap_or_default(),
        vpc_config: vpc_config.unwrap_or_default(),
        access_config: Some(AccessConfig { authentication_mode: mode.or(Some(MODES[0].into())), ..Default::default() }),
        kubernetes_network_config: (cluster.kubernetes_network_config()).map(|network| NetworkConfig {
            ip_family: text(&network.ip_family),
            service_ipv4_cidr: network.service_ipv4_cidr.clone(),
        }),
        encryption_config: key_arn(cluster).map(|key_arn| EncryptionConfig { key_arn }),
        auto_mode: Some(auto_mode::from_sdk(cluster)),
        outpost_config: cluster.outpost_config().map(outposts::from_sdk),
        logging: Some(logs.flat_map(|setup| setup.types()).map(word).collect()),
        deletion_protection: cluster.deletion_protection.or(Some(false)),
        support_type: support_type.or(Some("EXTENDED".into())),
        zonal_shift: cluster.zonal_shift_config().and_then(|config| config.enabled).or(Some(false)),
        ..Default::default()
    }
}

fn key_arn(cluster: &sdk::Cluster) -> Option<String> {
    cluster.encryption_config().iter().find_map(|config| config.provider()?.key_arn.clone())
}

fn facts(cluster: &sdk::Cluster) -> Facts {
    let (vpc, network) = (cluster.resources_vpc_config(), cluster.kubernetes_network_config());
    Facts {
        arn: cluster.arn.clone(),
        endpoint: cluster.endpoint.clone(),
        certificate_authority: cluster.certificate_authority().and_then(|authority| authority.data.clone()),
        oidc_issuer: cluster.identity().and_then(|identity| identity.oidc()?.issuer.clone()),
        local_cluster_id: outposts::token_id(cluster),
        key_arn: key_arn(cluster),
        auto_mode_role_arn: cluster.role_arn.clone().filter(|_| auto_mode::from_sdk(cluster).enabled),
        node_role_arn: auto_mode::from_sdk(cluster).node_role_arn,
        security_group_id: vpc.and_then(|vpc| vpc.cluster_security_group_id.clone()),
        vpc_id: vpc.and_then(|vpc| vpc.vpc_id.clone()),
        service_cidr: network
            .and_then(|network| network.service_ipv6_cidr.clone().or(network.service_ipv4_cidr.clone())),
        version: cluster.version.clone(),
        deletion_protection: cluster.deletion_protection.or(Some(false)),
    }
}

/// The declared access to the endpoint, with `have` for what is not declared.
fn endpoint(want: &VpcConfig, have: &VpcConfig) -> sdk::builders::VpcConfigRequestBuilder {
    VpcConfigRequest::builder()
        .set_endpoint_public_access(want.endpoint_public_access.or(have.endpoint_public_access))
        .set_endpoint_private_access(want.endpoint_private_access.or(have.endpoint_private_access))
        .set_public_access_cidrs(want.public_access_cidrs.clone().or(have.public_access_cidrs.clone()))
}

fn logging(want: &Parameters) -> Option<Logging> {
    let wanted = want.logging.as_ref()?;
    let setups = [true, false].into_iter().filter_map(|enabled| {
        let types = LOG_TYPES.into_iter().filter(|type_| wanted.iter().any(|each| each == type_) == enabled);
        Some(LogSetup::builder().enabled(enabled).set_types(Some(non_empty(types.map(LogType::from))?)).build())
    });
    Some(Logging::builder().set_cluster_logging(Some(setups.collect())).build())
}

fn encryption(want: &Parameters) -> Option<Vec<sdk::EncryptionConfig>> {
    let provider = sdk::Provider::builder().key_arn(&want.encryption_config.as_ref()?.key_arn).build();
    Some(vec![sdk::EncryptionConfig::builder().provider(provider).build()])
}

fn support(want: &Parameters) -> Option<sdk::UpgradePolicyRequest> {
    Some(sdk::UpgradePolicyRequest::builder().support_type(choice(&want.support_type)?).build())
}

fn zonal_shift(want: &Parameters) -> Option<sdk::ZonalShiftConfigRequest> {
    Some(sdk::ZonalShiftConfigRequest::builder().enabled(want.zonal_shift?).build())
}
