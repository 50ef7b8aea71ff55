//! Implements [`Kind`] for a Bucket.

use async_trait::async_trait;
use serde_json::{Value, json};
use windlass_contract::tags::Tags;
use windlass_contract::{Availability, Context, Found, Ids, Kind, Outcome, Plan, Presence, Result};
use windlass_crds::aws::bucket::{Bucket, BucketFacts, BucketParameters};

use super::observe::{self, Observed};
use super::plan;
use super::step::Step;
use super::{apply, arn, validate};
use crate::clients::Clients;
use crate::descriptor::AwsDescriptor;
use crate::partition::Partition;
use crate::sdk::non_empty;
use crate::session::AwsSession;
use crate::sweep_source::{self, SweepResults, SweepSource, TAGGING};

pub const DESCRIPTOR: AwsDescriptor = AwsDescriptor {
    is_global: true,
    read_actions: "s3:GetAccelerateConfiguration s3:GetBucketAcl s3:GetBucketRequestPayment s3:GetBucketCORS
        s3:GetBucketLogging s3:GetBucketNotification s3:GetBucketObjectLockConfiguration s3:GetBucketOwnershipControls
        s3:GetBucketPolicy s3:GetBucketPublicAccessBlock s3:GetBucketTagging s3:GetBucketVersioning s3:GetBucketWebsite
        s3:GetEncryptionConfiguration s3:GetLifecycleConfiguration s3:GetReplicationConfiguration s3:ListAllMyBuckets",
    write_actions: "s3:CreateBucket s3:DeleteBucket s3:DeleteBucketPolicy s3:DeleteBucketWebsite s3:DeleteObject
        s3:DeleteObjectVersion s3:ListBucket s3:ListBucketVersions s3:PutBucketCORS s3:PutBucketLogging
        s3:PutBucketNotification s3:PutBucketObjectLockConfiguration s3:PutBucketOwnershipControls s3:PutBucketPolicy
        s3:PutBucketPublicAccessBlock s3:PutBucketTagging s3:PutBucketVersioning s3:PutBucketWebsite
        s3:PutEncryptionConfiguration s3:PutLifecycleConfiguration s3:PutReplicationConfiguration s3:TagResource",
    command_actions: "s3:ListBucketVersions",
    passes_roles_to: "s3",
    sweep: &[TAGGING, SWEEP],
    names_in_call: |call| call.request.named(&["bucketName"]),
    ..AwsDescriptor::new("s3")
};

pub struct BucketKind;

#[async_trait]
impl Kind for BucketKind {
    type Api = Bucket;
    type Session = AwsSession;
    type Observed = Observed;
    type Step = Step;

    fn tags(spec: &BucketParameters, _: &Context) -> Option<Tags> {
        spec.tags.clone()
    }

    fn validate(spec: &BucketParameters, context: &Context) -> Result<()> {
        validate::validate(spec, context)
    }

    async fn observe(session: &AwsSession, spec: &BucketParameters, context: &Context) -> Result<Observed> {
        observe::observe(session, spec, context).await
    }

    fn presence(_: &BucketParameters, context: &Context, observed: &Observed) -> Presence<BucketFacts> {
        let bucket = match observed {
            Observed::Absent => return Presence::Absent,
            Observed::Taken(message) => return Presence::Taken(message.clone()),
            Observed::Present(bucket) => bucket,
        };
        let Context { name, region, .. } = context;
        let suffix = Partition::of(region).dns_suffix;
        let aws_endpoint = format!("https://s3.{region}.{suffix}");
        let connection = [
            ("id", name.clone()),
            ("arn", arn(context, name)),
            ("region", region.clone()),
            ("endpoint", bucket.custom_endpoint.clone().unwrap_or(aws_endpoint)),
        ];
        let keys = bucket.settings.keys(context);
        Presence::Found(Found {
            id: bucket.created.clone(),
            mark: bucket.mark.clone(),
            availability: Availability::Available,
            at_provider: BucketFacts {
                arn: Some(arn(context, name)),
                region: Some(region.clone()),
                bucket_domain_name: Some(format!("{name}.s3.{suffix}")),
                bucket_regional_domain_name: Some(format!("{name}.s3.{region}.{suffix}")),
                kms_key_id: keys.current,
                former_kms_key_ids: non_empty(keys.former),
            },
            connection: connection.into_iter().map(|(key, value)| (key.into(), value)).collect(),
        })
    }

    fn plan(spec: &BucketParameters, context: &Context, observed: &Observed) -> Result<Plan<Step>> {
        plan::plan(spec, context, observed)
    }

    fn as_spec(spec: &BucketParameters, context: &Context, observed: &Observed) -> Option<Value> {
        let Observed::Present(bucket) = observed else { return None };
        let mut actual = super::declared::fields(&bucket.settings, context, &mut vec![]);
        actual["tags"] = json!(crate::as_spec::tags(context, spec.tags.as_ref(), &bucket.tags));
        crate::inventory::imported::tidy(&mut actual);
        Some(actual)
    }

    async fn apply(session: &AwsSession, context: &Context, step: &Step, _: &Ids) -> Result<Outcome> {
        apply::apply(session, context, step).await
    }
}

const SWEEP: SweepSource =
    SweepSource { action: "s3:ListAllMyBuckets", spans_regions: true, read: |aws, arns| Box::pin(sweep(aws, arns)) };

async fn sweep(aws: &Clients, arns: &[&str]) -> SweepResults {
    let page = call!(aws, "s3:ListAllMyBuckets", aws.s3().list_buckets().max_buckets(10_000))?;
    let listed = page.buckets.into_iter().flatten().filter_map(|bucket| bucket.name);
    Ok(sweep_source::on_page(&sweep_source::names(arns), listed, page.continuation_token))
}
