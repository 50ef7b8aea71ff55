//! A launch template. Its default version must hold the spec whole, since a version is written whole.

/// Sets some fields of an optional part, and drops the part if nothing is left in it.
macro_rules! amend {
    ($part:expr, $type_:ident { $($field:ident: $value:expr),* $(,)? }) => {{
        let empty = sdk::$type_::builder().build();
        let mut part = $part.take().unwrap_or_else(|| empty.clone());
        $(part.$field = $value;)*
        $part = (part != empty).then_some(part);
    }};
}

mod bootstrap;
pub mod conflicts;
mod data;
mod next_version;
mod options;
mod request;
mod requirements;
#[cfg(test)]
mod tests;
mod windows;

use aws_sdk_ec2::types::{ResourceType, ResponseLaunchTemplateData};
use itertools::Itertools;
use windlass_contract::Reason;
use windlass_contract::references::unknown;
use windlass_crds::aws::ec2::launch_template::{Facts, Object, Parameters};

use self::options::OPT_IN;
pub use self::options::price;
use crate::ec2::access;
use crate::inventory::imported::drop_implied;
use crate::resource::field::fingerprint;
use crate::resource::prelude::*;

const MAX_USER_DATA: usize = 16384;
/// The note that keeps the last version seen to hold the spec.
const VERSION: &str = "version";

pub struct LaunchTemplate;

#[derive(Clone, Default)]
pub struct Extra {
    /// The default version, on which the next one is based.
    stored: Option<ResponseLaunchTemplateData>,
    /// A version that already holds the spec. Going back to it spares the nodes a replacement.
    matching: Option<String>,
}

impl Resource for LaunchTemplate {
    type Api = Object;
    type Call = ();
    type Extra = Extra;

    const DESCRIPTOR: AwsDescriptor = AwsDescriptor {
        read_actions: "ec2:DescribeLaunchTemplateVersions ec2:DescribeLaunchTemplates ec2:DescribeTags",
        write_actions: "ec2:CreateLaunchTemplate ec2:CreateLaunchTemplateVersion ec2:CreateTags
            ec2:DeleteLaunchTemplate ec2:DeleteTags ec2:ModifyLaunchTemplate",
        passes_roles_to: "ec2",
        stale_codes: &["InvalidLaunchTemplateName.AlreadyExistsException"],
        names_in_call: |call| {
            let mut names = call.request.named(&["launchTemplateName"]);
            names.retain(|_| call.operation.contains("LaunchTemplate"));
            [names, super::changed_ids(call, &["LaunchTemplate"], "lt-")].concat()
        },
        ..super::EC2
    };
    const NAME: NameRule = NameRule::Given(3, 128, "-_./()");
    const SETTLING: Settling = super::SETTLING;
    const FIELDS: &[Field<()>] = &[
        Field::value("imageId", ()).always(),
        Field::value("instanceType", ()).always(),
        Field::value("keyName", ()).always().widens(|it| it.added("lets the key pair {} sign in to instances")),
        Field::value("instanceProfile", ()).always().widens_on_edit(|it| it.added("gives instances the profile {}")),
        Field::value("securityGroupIds", ()).always().widens_on_edit(access::security_groups),
        Field::value("networkInterfaces", ()).always().widens(access::public_address),
        Field::value("blockDeviceMappings", ()).always(),
        Field::value("metadataOptions", ()).always().widens_on_edit(access::metadata_service),
        Field::value("monitoring", ()).always(),
        Field::value("ebsOptimized", ()).always(),
        Field::value("placementGroup", ()).always(),
        Field::value("capacityReservationId", ()).always(),
        Field::value("capacityReservationResourceGroupArn", ()).always(),
        Field::value("capacityReservationPreference", ()).always(),
        Field::value("instanceRequirements", ()).always(),
        Field::value("instanceMarketOptions", ()).always(),
        Field::value("placement", ()).always(),
        Field::value("cpuOptions", ()).always(),
        Field::value("cpuCredits", ()).always(),
        Field::value("nitroEnclaves", ()).always(),
        Field::value("hibernation", ()).always(),
        Field::value("licenseConfigurationArns", ()).always(),
        Field::value("autoRecovery", ()).always(),
        Field::value("privateDnsNameOptions", ()).always(),
        Field::value("bandwidthWeighting", ()).always(),
        Field::value("disableApiTermination", ()).always(),
        Field::value("disableApiStop", ()).always(),
        Field::value("instanceInitiatedShutdownBehavior", ()).always(),
        Field::value("userData", ()).always().by(fingerprint),
        Field::value("instanceTags", ()).always(),
        Field::uncompared("eksBootstrap"),
    ];

    fn prepare(spec: &mut Parameters, _: &Context) -> Result<()> {
        if let Some(bootstrap) = spec.eks_bootstrap.take() {
            spec.user_data = Some(bootstrap::user_data(&bootstrap, spec.user_data.as_deref())?);
        }
        if let Some(size) = spec.user_data.as_ref().map(String::len).filter(|size| *size > MAX_USER_DATA) {
            let problem = format!("it comes to {size} bytes, and EC2 allows {MAX_USER_DATA}. Shorten it");
            return Err(Error::invalid("userData", problem));
        }
        spec.network_interfaces.iter_mut().flatten().for_each(data::fill_defaults);
        let spot = spec.instance_market_options.as_mut().and_then(|market| market.spot_options.as_mut());
        if let Some(most) = spot.and_then(|spot| spot.max_price.as_mut()) {
            *most = price(most);
        }
        Ok(())
    }

    async fn read(aws: &Caller<'_>, spec: &Parameters) -> Answer<Reading<Self>> {
        let request = aws.ec2().describe_launch_templates().launch_template_names(aws.name());
        let reply = call!(aws, "ec2:DescribeLaunchTemplates", request)
            .none_on(&["InvalidLaunchTemplateName.NotFoundException"])?;
        let Some(template) = reply.and_then(|reply| reply.launch_templates?.pop()) else {
            return Ok(Reading::absent());
        };
        let id = template.launch_template_id.clone().unwrap_or_default();
        let [default, latest] = [template.default_version_number, template.latest_version_number]
            .map(|number| number.unwrap_or(1).to_string());
        let noted = aws.context.memory.notes.get(VERSION).filter(|_| aws.context.memory.id.as_ref() == Some(&id));

        let (mut have, mut extra) = (Parameters::default(), Extra::default());
        let candidates = [Some(&default), noted, Some(&latest)].into_iter().flatten().unique();
        for number in candidates.filter(|_| !aws.is_deleting()).collect_vec() {
            let Some(stored) = data::version(aws, &id, number).await.map_err(Self::stale_if_missing)? else {
                if *number == default {
                    return Err(Error::retryable(Reason::StaleRead, "the default version has just changed").into());
                }
                continue;
            };
            let shown = OPT_IN.managed_part::<Self>(&data::from_sdk(stored.clone(), spec), spec, aws.context)?;
            let holds = Field::all_hold(Self::FIELDS, &json!(shown), &json!(spec));
            if *number == default {
                have = shown;
            }
            // Another version will do only if it loses nothing that the default one has and the spec cannot express.
            let in_force = &*extra.stored.get_or_insert_with(|| stored.clone());
            let is_alike = |other: &_| next_version::is_alike(spec, [in_force, other], &aws.context.memory.managed);
            if holds && (is_alike(&stored) || (Some(number) == noted && is_alike(&next_version::blank()))) {
                extra.matching = Some(number.clone());
                break;
            }
        }
        // If drift changed the default version, the groups that refer to this template must not get it.
        let version = if extra.matching.as_ref() == Some(&default) { &default } else { noted.unwrap_or(&default) };
        let arn = super::arn(aws, "launch-template", &id);
        let facts = Facts { id: Some(id.clone()), arn, version: Some(version.clone()) };
        Ok(Live::new(id, super::tags_of(template.tags()), have, facts).with(extra))
    }

    fn refine(planner: &mut Planner<Self>) {
        planner.plan.notes.extend(planner.state.facts.version.clone().map(|version| (VERSION.into(), version)));
        OPT_IN.remember(planner);
        let State { want, have, extra, .. } = &*planner.state.clone();
        if let Some(stored) = extra.stored.as_ref().filter(|_| extra.matching.is_none()) {
            let next = next_version::content(want, stored, &planner.context.memory.managed);
            if let Some(error) = conflicts::with_kept_setting(want, stored, &next) {
                planner.refuse("imageId", error);
            }
        }
        if have.disable_api_termination == Some(true) {
            planner.warn("disableApiTermination", "new instances have no termination protection");
        }
        if planner.change("imageId").is_some() {
            let new = || unknown(format!("next version of LaunchTemplate {}", planner.context.object_name));
            planner.plan.preview(VERSION, extra.matching.clone().unwrap_or_else(new));
        } else if planner.live.is_none() {
            planner.plan.preview(VERSION, "1");
        }
    }

    async fn create(aws: &Caller<'_>, state: &State<Self>, tags: &Tags) -> Answer<Outcome> {
        let data = next_version::content(&state.want, &next_version::blank(), &aws.context.memory.managed);
        let request = aws.ec2().create_launch_template().launch_template_name(aws.name()).launch_template_data(data);
        let request = request.tag_specifications(super::tagged(ResourceType::LaunchTemplate, tags));
        done(call!(aws, "ec2:CreateLaunchTemplate", request))
    }

    async fn edit(aws: &Caller<'_>, State { want, id, extra, .. }: &State<Self>, _: &Edit<()>) -> Answer<Outcome> {
        let mut number = extra.matching.clone();
        if number.is_none() {
            let stored = extra.stored.clone().unwrap_or_else(next_version::blank);
            let data = next_version::content(want, &stored, &aws.context.memory.managed);
            let request = aws.ec2().create_launch_template_version().launch_template_id(id).launch_template_data(data);
            let made = call!(aws, "ec2:CreateLaunchTemplateVersion", request)?.launch_template_version;
            number = made.and_then(|version| Some(version.version_number?.to_string()));
        }
        let request = aws.ec2().modify_launch_template().launch_template_id(id).set_default_version(number);
        done(call!(aws, "ec2:ModifyLaunchTemplate", request))
    }

    tagging!();

    async fn delete(aws: &Caller<'_>, state: &State<Self>) -> Answer<()> {
        call!(aws, "ec2:DeleteLaunchTemplate", aws.ec2().delete_launch_template().launch_template_id(&state.id))
            .map(drop)
    }

    async fn list(aws: &Caller<'_>) -> Answer<Vec<Listed>> {
        let all = pages!(aws, "ec2:DescribeLaunchTemplates", aws.ec2().describe_launch_templates(), launch_templates)?;
        Ok(all.iter().map(|template| super::listed(template.launch_template_name(), template.tags(), false)).collect())
    }

    async fn finish_import(_: &Caller<'_>, live: &Live<Self>, imported: &mut ImportedResource) -> Answer<()> {
        let implied = [("networkCardIndex", "0"), ("interfaceType", r#""interface""#), ("deleteOnTermination", "true")];
        for interface in imported.for_provider["networkInterfaces"].as_array_mut().into_iter().flatten() {
            drop_implied(interface, &implied);
        }
        // EC2 stores both settings of each pair, and the schema takes one. The other one is kept without its field.
        let Parameters { capacity_reservation_id: id, capacity_reservation_resource_group_arn: group, .. } = &live.spec;
        if id.is_some() || group.is_some() {
            let untargeted = [r#""open""#, r#""none""#].map(|text| ("capacityReservationPreference", text));
            drop_implied(&mut imported.for_provider, &untargeted);
        }
        if live.spec.placement_group.is_some() {
            drop_implied(&mut imported.for_provider, &[("placement.groupId", ANY)]);
        }
        let remark = "its userData is written out. Look for secrets in it before you commit it";
        imported.remarks.extend(live.spec.user_data.iter().map(|_| remark.into()));
        Ok(())
    }
}
