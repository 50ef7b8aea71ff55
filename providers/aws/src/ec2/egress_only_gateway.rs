use async_trait::async_trait;
use aws_sdk_ec2::types::{self as sdk, AttachmentStatus, Filter, ResourceType, Tag};
use windlass_crds::aws::ec2::egress_only_gateway::{Object, Parameters};

use super::Describe;
use crate::clients::Clients;
use crate::resource::prelude::*;

pub struct EgressOnlyInternetGateway;

impl Resource for EgressOnlyInternetGateway {
    type Api = Object;
    type Call = ();
    type Extra = ();

    const DESCRIPTOR: AwsDescriptor = AwsDescriptor {
        read_actions: "ec2:DescribeEgressOnlyInternetGateways ec2:DescribeTags",
        write_actions: "ec2:CreateEgressOnlyInternetGateway ec2:CreateTags ec2:DeleteEgressOnlyInternetGateway
            ec2:DeleteTags",
        names_in_call: |call| super::changed_ids(call, &["EgressOnlyInternetGateway"], "eigw-"),
        ..super::EC2
    };
    const NAME: NameRule = NameRule::Assigned("eigw-");
    const SHARES_READS: bool = true;
    const FIELDS: &[Field<()>] = &[Field::fixed("vpcId")];

    async fn read(aws: &Caller<'_>, _: &Parameters) -> Answer<Reading<Self>> {
        let found = super::find::<sdk::EgressOnlyInternetGateway>(aws).await?;
        let Some((id, tags, gateway)) = found else { return Ok(Reading::absent()) };
        let attachment = gateway.attachments().first();
        let vpc_id = attachment.and_then(|attachment| attachment.vpc_id.clone());
        let phase = match attachment.and_then(|attachment| attachment.state()) {
            Some(AttachmentStatus::Attaching) => Phase::Creating,
            Some(AttachmentStatus::Detaching) => Phase::Deleting,
            _ => Phase::Ready,
        };
        let facts = super::ids(aws, "egress-only-internet-gateway", &id, &vpc_id);
        let have = Parameters { common: Default::default(), vpc_id: vpc_id.unwrap_or_default() };
        Ok(Live { phase, ..Live::new(id, tags, have, facts) }.with(()))
    }

    async fn create(aws: &Caller<'_>, State { want, .. }: &State<Self>, tags: &Tags) -> Answer<Outcome> {
        let request = (aws.ec2().create_egress_only_internet_gateway().vpc_id(&want.vpc_id))
            .client_token(&aws.context.token)
            .tag_specifications(super::tagged(ResourceType::EgressOnlyInternetGateway, tags));
        let reply = call!(aws, "ec2:CreateEgressOnlyInternetGateway", request)?;
        made(reply.egress_only_internet_gateway.and_then(|gateway| gateway.egress_only_internet_gateway_id))
    }

    /// The table has no field that can change, so no plan has an edit.
    async fn edit(_: &Caller<'_>, _: &State<Self>, _: &Edit<()>) -> Answer<Outcome> {
        Ok(Outcome::Done)
    }

    tagging!();

    async fn delete(aws: &Caller<'_>, state: &State<Self>) -> Answer<()> {
        let request = aws.ec2().delete_egress_only_internet_gateway().egress_only_internet_gateway_id(&state.id);
        call!(aws, "ec2:DeleteEgressOnlyInternetGateway", request).map(drop)
    }

    async fn list(aws: &Caller<'_>) -> Answer<Vec<Listed>> {
        super::list(aws, |_: &sdk::EgressOnlyInternetGateway| false).await
    }
}

#[async_trait]
impl Describe for sdk::EgressOnlyInternetGateway {
    const ACTION: &'static str = "ec2:DescribeEgressOnlyInternetGateways";
    const ID_FILTER: &'static str = "egress-only-internet-gateway-id";
    const REFUSES_UNKNOWN_IDS: bool = false;

    fn id(&self) -> Option<&str> {
        self.egress_only_internet_gateway_id()
    }

    fn tag_list(&self) -> &[Tag] {
        self.tags()
    }

    /// EC2 filters these gateways only by their tags. A VPC has one at most, so the whole list is short.
    async fn describe(aws: &Clients, filter: Option<Filter>) -> Answer<Vec<Self>> {
        let (by_id, by_tag): (Vec<_>, Vec<_>) = filter.into_iter().partition(|it| it.name() == Some(Self::ID_FILTER));
        let filters = Some(by_tag).filter(|filters| !filters.is_empty());
        let request = aws.ec2().describe_egress_only_internet_gateways().set_filters(filters);
        let mut gateways: Vec<Self> =
            pages!(aws, "ec2:DescribeEgressOnlyInternetGateways", request, egress_only_internet_gateways)?;
        gateways.retain(|gateway| by_id.iter().all(|ids| ids.values().iter().any(|id| gateway.id() == Some(id))));
        Ok(gateways)
    }

    async fn describe_id(aws: &Clients, id: &str) -> Answer<Vec<Self>> {
        let request = aws.ec2().describe_egress_only_internet_gateways().egress_only_internet_gateway_ids(id);
        let reply = call!(aws, "ec2:DescribeEgressOnlyInternetGateways", request)?;
        Ok(reply.egress_only_internet_gateways.unwrap_or_default())
    }
}
