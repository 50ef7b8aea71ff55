//! The table of a secret's fields, and the calls that change it.

use aws_sdk_secretsmanager::types::{ReplicaRegionType, RotationRulesType, Tag};
use windlass_contract::{Need, short_hash};
use windlass_crds::aws::secret::{Object, Parameters, Replica};

use super::{Call, Extra, OWN_ARN, PROPAGATION, Secret, client, plan, read, value};
use crate::resource::field::{itself, policy_text, unordered};
use crate::resource::prelude::*;

/// A secret that was deleted without recovery keeps its name for a moment, and refuses every call with this code.
const WRONG_STATE: [&str; 1] = ["InvalidRequestException"];
const DEFAULT_RECOVERY_DAYS: i32 = 30;

impl Resource for Secret {
    type Api = Object;
    type Call = Call;
    type Extra = Extra;

    const DESCRIPTOR: AwsDescriptor = AwsDescriptor {
        read_actions: "kms:DescribeKey kms:ListAliases secretsmanager:DescribeSecret secretsmanager:GetResourcePolicy",
        // GetSecretValue is here, so that the policies for observers and for commands give no access to any value.
        write_actions: "kms:Decrypt kms:Encrypt kms:GenerateDataKey lambda:InvokeFunction
            secretsmanager:CancelRotateSecret secretsmanager:CreateSecret secretsmanager:DeleteResourcePolicy
            secretsmanager:DeleteSecret secretsmanager:GetSecretValue secretsmanager:PutResourcePolicy
            secretsmanager:PutSecretValue secretsmanager:RemoveRegionsFromReplication
            secretsmanager:ReplicateSecretToRegions secretsmanager:RestoreSecret secretsmanager:RotateSecret
            secretsmanager:TagResource secretsmanager:UntagResource secretsmanager:UpdateSecret
            secretsmanager:UpdateSecretVersionStage secretsmanager:ValidateResourcePolicy",
        command_actions: "secretsmanager:ListSecrets",
        stale_codes: &["ResourceExistsException"],
        // A call may give the name, the ARN, or the ARN without its suffix.
        names_in_call: |call| {
            let given = call.parameters.named(&["secretId", "name"]);
            given.iter().filter_map(|id| id.rsplit(':').next()).map(word).collect()
        },
        ..AwsDescriptor::new("secretsmanager")
    };
    /// Only the secrets that other services make have a `!`.
    const NAME: NameRule = NameRule::Given(1, 512, "/_+=.@-!");
    const FIELDS: &[Field<Call>] = &[
        Field::value("description", Call::Description).or("\"\""),
        Field::value("kmsKeyId", Call::Key)
            .widens(|it| it.removed("lets the value be read without the right to use the key {}")),
        Field::value("policy", Call::Policy).or("\"\"").by(policy_text).widens(access::policy::document),
        Field::value("rotation", Call::Rotation)
            .or("null")
            .by(rotation_meaning)
            .widens(|it| it.sent_to_another_account("lambdaArn", "has {}, outside this account, set the value")),
        Field::attachments("replicas", Call::Replica, |replica| itself(&replica["region"])).or("[]"),
        // The table would show the value, so `value::plan` compares it.
        Field::uncompared("valueFrom"),
        Field::uncompared("blockPublicPolicy"),
        Field::uncompared("recoveryWindowDays"),
        Field::uncompared("forceDestroy"),
    ];

    fn needs(spec: &Parameters) -> Vec<Need> {
        spec.value_from.iter().map(value::need).collect()
    }

    fn prepare(spec: &mut Parameters, context: &Context) -> Result<()> {
        plan::check_replicas(spec, context)?;
        for text in spec.policy.iter_mut().filter(|text| !text.is_empty()) {
            *text = crate::policy::declared("policy", text, OWN_ARN, &spec.arns)?;
        }
        Ok(())
    }

    async fn read(aws: &Caller<'_>, spec: &Parameters) -> Answer<Reading<Self>> {
        read::secret(aws, spec).await
    }

    fn complete(want: &mut Parameters, reading: &Reading<Self>) -> Result<()> {
        plan::complete(want, reading)
    }

    fn check_create(planner: &Planner<Self>) -> Result<()> {
        let name = &planner.context.name;
        let problem = "has a !, which only AWS's own services may use, and no such secret exists";
        crate::names::refuse("secret name", name, name.contains('!').then_some(problem))?;
        value::check_size(&planner.state.want, planner.context)
    }

    fn refine(planner: &mut Planner<Self>) {
        plan::refine(planner);
    }

    fn teardown(planner: &mut Planner<Self>) -> Result<()> {
        plan::teardown(planner)
    }

    /// The policy, the rotation and the replicas follow, so that a refusal of one holds up nothing else.
    async fn create(aws: &Caller<'_>, State { want, .. }: &State<Self>, tags: &Tags) -> Answer<Outcome> {
        let given = |text: &Option<String>| text.clone().filter(|text| !text.is_empty());
        let (string, binary) = value::to_send(want, aws.context);
        let request = client(aws)
            .create_secret()
            .name(aws.name())
            .set_description(given(&want.description))
            .set_kms_key_id(given(&want.kms_key_id))
            .set_secret_string(string)
            .set_secret_binary(binary)
            .set_tags(to_tags(tags));
        let answer = call!(aws, "secretsmanager:CreateSecret", request);
        done(answer.map_err(|failure| failure.waiting_on(&WRONG_STATE, PROPAGATION)))
    }

    /// Each call names the ARN, so none can reach a later secret of the same name.
    async fn edit(aws: &Caller<'_>, state: &State<Self>, edit: &Edit<Call>) -> Answer<Outcome> {
        let (State { want, id, .. }, client) = (state, client(aws));
        match edit.call {
            Call::Restore => {
                let answer = call!(aws, "secretsmanager:RestoreSecret", client.restore_secret().secret_id(id));
                done(answer.map_err(|failure| failure.waiting_on(&WRONG_STATE, PROPAGATION)))
            }
            Call::Description => {
                let request = client.update_secret().secret_id(id).set_description(want.description.clone());
                done(call!(aws, "secretsmanager:UpdateSecret", request))
            }
            Call::Key => {
                let request = client.update_secret().secret_id(id).set_kms_key_id(want.kms_key_id.clone());
                done(call!(aws, "secretsmanager:UpdateSecret", request))
            }
            Call::Policy => match want.policy.as_deref().filter(|text| !text.is_empty()) {
                Some(policy) => {
                    let request = client.put_resource_policy().secret_id(id).resource_policy(policy);
                    let request = request.block_public_policy(want.block_public_policy.unwrap_or(true));
                    done(call!(aws, "secretsmanager:PutResourcePolicy", request))
                }
                None => {
                    let request = client.delete_resource_policy().secret_id(id);
                    done(call!(aws, "secretsmanager:DeleteResourcePolicy", request))
                }
            },
            Call::Rotation => set_rotation(aws, state).await,
            Call::Replica if edit.verb == Verb::Remove => {
                let request = client.remove_regions_from_replication().secret_id(id);
                let request = request.remove_replica_regions(edit.item::<Replica>()?.region);
                done(call!(aws, "secretsmanager:RemoveRegionsFromReplication", request))
            }
            // ForceOverwriteReplicaSecret is never set: it would destroy whoever's secret has the name there.
            Call::Replica => {
                let Replica { region, kms_key_id } = edit.item()?;
                let replica = ReplicaRegionType::builder().region(region).set_kms_key_id(kms_key_id).build();
                let request = client.replicate_secret_to_regions().secret_id(id).add_replica_regions(replica);
                done(call!(aws, "secretsmanager:ReplicateSecretToRegions", request))
            }
            Call::Value => value::write(aws, state).await,
        }
    }

    async fn tag(aws: &Caller<'_>, state: &State<Self>, tags: &Tags) -> Answer<()> {
        let request = client(aws).tag_resource().secret_id(&state.id).set_tags(to_tags(tags));
        call!(aws, "secretsmanager:TagResource", request).map(drop)
    }

    async fn untag(aws: &Caller<'_>, state: &State<Self>, keys: &[String]) -> Answer<()> {
        let request = client(aws).untag_resource().secret_id(&state.id).set_tag_keys(Some(keys.to_vec()));
        call!(aws, "secretsmanager:UntagResource", request).map(drop)
    }

    async fn delete(aws: &Caller<'_>, state: &State<Self>) -> Answer<()> {
        let request = client(aws).delete_secret().secret_id(&state.id);
        let request = match state.want.recovery_window_days.unwrap_or(DEFAULT_RECOVERY_DAYS) {
            0 => request.force_delete_without_recovery(true),
            days => request.recovery_window_in_days(days.into()),
        };
        // A stale read may hide that it is scheduled already, and a replica takes a moment to go.
        let passing = [WRONG_STATE[0], "InvalidParameterException"];
        let answer = call!(aws, "secretsmanager:DeleteSecret", request);
        answer.map(drop).map_err(|failure| failure.waiting_on(&passing, PROPAGATION))
    }

    async fn list(aws: &Caller<'_>) -> Answer<Vec<Listed>> {
        let request = client(aws).list_secrets().max_results(100);
        let secrets = pages!(aws, "secretsmanager:ListSecrets", request, secret_list)?;
        let listed = secrets.into_iter().filter_map(|secret| {
            let is_built_in = read::controller(aws, &secret.owning_service, &secret.primary_region).is_some();
            Some(Listed { is_built_in, tags: Some(read::tags(secret.tags)), ..Listed::named(secret.name?) })
        });
        Ok(listed.collect())
    }

    async fn finish_import(_: &Caller<'_>, live: &Live<Self>, imported: &mut ImportedResource) -> Answer<()> {
        let remark = "its value is not imported, and stays as it is. To manage the value too, add valueFrom";
        imported
            .remarks
            .extend((live.facts.version_id.is_some() && live.spec.rotation.is_none()).then(|| remark.into()));
        Ok(())
    }
}

fn to_tags(tags: &Tags) -> Option<Vec<Tag>> {
    non_empty(tags.iter().map(|(key, value)| Tag::builder().key(key).value(value).build()))
}

/// `rotateImmediately` is only an option of the call, and `rate(1 day)` is `rate(1 days)`.
fn rotation_meaning(mut rotation: Value) -> Value {
    if let Some(fields) = rotation.as_object_mut() {
        fields.remove("rotateImmediately");
        if let Some(Value::String(schedule)) = fields.get_mut("schedule") {
            *schedule = schedule.replace(" day)", " days)");
        }
    }
    unordered(rotation)
}

async fn set_rotation(aws: &Caller<'_>, State { want, have, id, facts, .. }: &State<Secret>) -> Answer<Outcome> {
    let Some(rotation) = &want.rotation else {
        return done(call!(aws, "secretsmanager:CancelRotateSecret", client(aws).cancel_rotate_secret().secret_id(id)));
    };
    // AWS rotates at once unless it is told not to. A new schedule is no reason to change a password.
    let is_immediate = rotation.rotate_immediately == Some(true) && have.rotation.is_none();
    // With the same token, a call that is repeated after a lost reply starts no second rotation.
    let version = facts.version_id.as_deref().unwrap_or_default();
    let token = is_immediate.then(|| short_hash(&[&aws.context.token, "rotation", version], 32));
    let rules =
        RotationRulesType::builder().schedule_expression(&rotation.schedule).set_duration(rotation.duration.clone());
    let request = client(aws)
        .rotate_secret()
        .secret_id(id)
        .rotation_lambda_arn(&rotation.lambda_arn)
        .rotation_rules(rules.build())
        .rotate_immediately(is_immediate)
        .set_client_request_token(token);
    done(call!(aws, "secretsmanager:RotateSecret", request))
}
