//! The Key kind's table of fields, and its calls.

use std::time::Duration;

use aws_sdk_kms::types::Tag;
use windlass_contract::references::is_unresolved;
use windlass_crds::aws::key::{ALIAS, Object, Parameters};

use super::ids::{self, AWS_ALIAS, NOT_FOUND, kms, short_name};
use super::model::{Call, Extra, Key, POLICY_NAME, SYMMETRIC};
use super::{plan, read};
use crate::resource::field::{itself, policy_text};
use crate::resource::prelude::*;

/// Services make and retire grants all day, and no field shows one.
const GRANT_CALLS: [&str; 3] = ["CreateGrant", "RetireGrant", "RevokeGrant"];

impl Resource for Key {
    type Api = Object;
    type Call = Call;
    type Extra = Extra;

    const DESCRIPTOR: AwsDescriptor = AwsDescriptor {
        arn_prefix: Some("key/"),
        read_actions: "kms:DescribeKey kms:GetKeyPolicy kms:GetKeyRotationStatus kms:ListAliases kms:ListKeys
            kms:ListResourceTags rds:DescribeDBClusterSnapshots rds:DescribeDBSnapshots tag:GetResources",
        write_actions: "kms:CancelKeyDeletion kms:CreateAlias kms:CreateKey kms:DeleteAlias kms:DisableKey
            kms:DisableKeyRotation kms:EnableKey kms:EnableKeyRotation kms:PutKeyPolicy kms:ReplicateKey
            kms:ScheduleKeyDeletion kms:TagResource kms:UntagResource kms:UpdateKeyDescription",
        links_roles_for: "mrk.kms",
        not_found_codes: &NOT_FOUND,
        stale_codes: &["AlreadyExistsException", "DisabledException", "KMSInvalidStateException"],
        names_in_call: |call| {
            let ids = call.parameters.named(&["keyId", "targetKeyId", "aliasName"]);
            let ids = ids.iter().filter(|_| !GRANT_CALLS.contains(&call.operation));
            ids.map(|id| short_name(id).into()).collect()
        },
        name_in_arn: |arn| arn.after_type().into(),
        related_names: |declared, _| access::texts(&declared["aliases"]).into_iter().map(word).collect(),
        ignores_arns_in: &GRANT_CALLS,
        ..AwsDescriptor::new("kms")
    };
    const NAME: NameRule = NameRule::Assigned("");
    const IRREPLACEABLE: bool = true;
    /// KMS says that a change usually shows everywhere within seconds, and sometimes takes minutes.
    const SETTLING: Settling = Settling { shown: Duration::from_secs(20), ..Settling::USUAL };
    const FIELDS: &[Field<Call>] = &[
        Field::fixed("keySpec"),
        Field::fixed("keyUsage"),
        Field::fixed("multiRegion"),
        // Any replica can be made the primary key, and all of them share one id.
        Field::fixed("primaryKeyArn").by(|arn| json!(arn.as_str().map(short_name))),
        Field::value("policy", Call::Policy).by(policy_text).widens(access::policy::document),
        Field::value("enabled", Call::Enabled).widens_on_edit(|it| it.turned_on("lets the key be used again")),
        Field::value("description", Call::Description).or("\"\""),
        Field::value("enableRotation", Call::Rotation),
        Field::value("rotationPeriodDays", Call::Rotation).or("365"),
        Field::members("aliases", Call::Alias, itself).or("[]"),
        Field::uncompared("deletionWindowDays"),
        Field::uncompared("forceDestroy"),
    ];
    const IMPLIED: &[(&str, &str)] = &[
        ("keySpec", "\"SYMMETRIC_DEFAULT\""),
        ("multiRegion", "false"),
        ("enabled", "true"),
        ("enableRotation", "false"),
    ];

    fn prepare(spec: &mut Parameters, context: &Context) -> Result<()> {
        spec.enabled.get_or_insert(true);
        if let Some(text) = &mut spec.policy {
            // In a key policy, the resource * stands for the key itself.
            *text = crate::policy::declared("policy", text, "*", &spec.arns)?;
        }
        plan::validate(spec, context)
    }

    async fn read(aws: &Caller<'_>, spec: &Parameters) -> Answer<Reading<Self>> {
        read::key(aws, spec).await
    }

    fn check_create(planner: &Planner<Self>) -> Result<()> {
        plan::check_create(planner)
    }

    fn refine(planner: &mut Planner<Self>) {
        plan::refine(planner);
    }

    fn teardown(planner: &mut Planner<Self>) -> Result<()> {
        plan::teardown(planner)
    }

    /// No call bypasses the lockout check, so KMS refuses a policy that Windlass could not change again.
    async fn create(aws: &Caller<'_>, State { want, .. }: &State<Self>, tags: &Tags) -> Answer<Outcome> {
        // A policy that names what needs this key first is written once that exists.
        let policy = want.policy.clone().filter(|text| !is_unresolved(text));
        let (description, tags) = (want.description.clone(), Some(to_sdk(tags)?));
        let made_key = if let Some(primary) = want.primary_key_arn.as_deref().and_then(Arn::parse) {
            let there = aws.in_region(primary.region);
            let request = kms(&there).replicate_key().key_id(primary.to_string());
            let request = request.replica_region(&aws.context.region).set_policy(policy);
            call!(there, "kms:ReplicateKey", request.set_description(description).set_tags(tags))?.replica_key_metadata
        } else {
            let request = kms(aws).create_key().set_policy(policy).set_description(description).set_tags(tags);
            let request = request.set_key_spec(choice(&want.key_spec)).set_key_usage(choice(&want.key_usage));
            call!(aws, "kms:CreateKey", request.set_multi_region(want.multi_region))?.key_metadata
        };
        made(made_key.map(|key| key.key_id))
    }

    async fn edit(aws: &Caller<'_>, State { want, id, .. }: &State<Self>, edit: &Edit<Call>) -> Answer<Outcome> {
        let kms = kms(aws);
        match edit.call {
            Call::CancelDeletion => done(call!(aws, "kms:CancelKeyDeletion", kms.cancel_key_deletion().key_id(id))),
            Call::Enabled if want.enabled == Some(false) => {
                done(call!(aws, "kms:DisableKey", kms.disable_key().key_id(id)))
            }
            Call::Enabled => done(call!(aws, "kms:EnableKey", kms.enable_key().key_id(id))),
            Call::Policy => {
                let request = kms.put_key_policy().key_id(id).policy_name(POLICY_NAME);
                done(call!(aws, "kms:PutKeyPolicy", request.set_policy(want.policy.clone())))
            }
            Call::Description => {
                let request = kms.update_key_description().description(want.description.clone().unwrap_or_default());
                done(call!(aws, "kms:UpdateKeyDescription", request.key_id(id)))
            }
            Call::Rotation if want.enable_rotation == Some(false) => {
                done(call!(aws, "kms:DisableKeyRotation", kms.disable_key_rotation().key_id(id)))
            }
            Call::Rotation => {
                let request = kms.enable_key_rotation().set_rotation_period_in_days(want.rotation_period_days);
                done(call!(aws, "kms:EnableKeyRotation", request.key_id(id)))
            }
            Call::Alias if edit.verb == Verb::Remove => {
                done(call!(aws, "kms:DeleteAlias", kms.delete_alias().alias_name(edit.item::<String>()?)))
            }
            // Unlike UpdateAlias, this call cannot take an alias away from another key.
            Call::Alias => {
                let request = kms.create_alias().alias_name(edit.item::<String>()?);
                done(call!(aws, "kms:CreateAlias", request.target_key_id(id)))
            }
        }
    }

    async fn tag(aws: &Caller<'_>, state: &State<Self>, tags: &Tags) -> Answer<()> {
        let request = kms(aws).tag_resource().key_id(&state.id).set_tags(Some(to_sdk(tags)?));
        call!(aws, "kms:TagResource", request).map(drop)
    }

    async fn untag(aws: &Caller<'_>, state: &State<Self>, keys: &[String]) -> Answer<()> {
        let request = kms(aws).untag_resource().key_id(&state.id).set_tag_keys(Some(keys.to_vec()));
        call!(aws, "kms:UntagResource", request).map(drop)
    }

    async fn delete(aws: &Caller<'_>, State { want, id, .. }: &State<Self>) -> Answer<()> {
        let request = kms(aws).schedule_key_deletion().key_id(id).set_pending_window_in_days(want.deletion_window_days);
        call!(aws, "kms:ScheduleKeyDeletion", request).map(drop)
    }

    async fn list(aws: &Caller<'_>) -> Answer<Vec<Listed>> {
        let aliases = ids::aliases(aws, None).await?;
        let listed = |id: String| {
            let alias = aliases.iter().find(|alias| alias.target == id).map(|alias| &alias.name);
            let is_built_in = alias.is_some_and(|name| name.starts_with(AWS_ALIAS));
            Listed { title: alias.cloned(), is_built_in, ..Listed::named(id) }
        };
        Ok(ids::all_keys(aws).await?.into_iter().map(listed).collect())
    }

    async fn finish_import(_: &Caller<'_>, live: &Live<Self>, imported: &mut ImportedResource) -> Answer<()> {
        let spec = &live.spec;
        let left_out: &[&str] = match (&spec.primary_key_arn, spec.key_spec.as_deref()) {
            (Some(_), _) => &["keySpec", "keyUsage", "multiRegion", "enableRotation", "rotationPeriodDays"],
            (None, Some(SYMMETRIC)) => &["keyUsage"],
            _ => &[],
        };
        for field in left_out {
            imported.for_provider[field].take();
        }
        if let Some(alias) = spec.aliases.iter().flatten().next() {
            imported.title = alias.trim_start_matches(ALIAS).into();
        }
        Ok(())
    }
}

fn to_sdk(tags: &Tags) -> Result<Vec<Tag>> {
    tags.iter().map(|(key, value)| built(Tag::builder().tag_key(key).tag_value(value).build())).collect()
}
