use std::collections::BTreeMap;

use aws_sdk_iam::types::PolicyScopeType;
use windlass_crds::aws::iam::role::{Facts, InlinePolicy, Object, Parameters, ServiceAccount, Trust};

use super::to_tags;
use crate::policy;
use crate::resource::field::{by_name, itself, policy_text};
use crate::resource::prelude::*;
use crate::sdk::decoded;

const AWS_MANAGED: &str = "awsManagedPolicies";
const TRUST: &str = "assumeRolePolicy";
const BOUNDARY: &str = "permissionsBoundary";

pub struct Role;

#[derive(Clone, Copy, PartialEq)]
pub enum Call {
    Boundary,
    Trust,
    Settings,
    Attachment,
    Inline,
    LeaveProfile,
}

#[derive(Clone, Default)]
pub struct Extra {
    /// ARNs by name. Their paths cannot be guessed.
    aws_policies: BTreeMap<String, String>,
    /// Read for a deletion only.
    profiles: Vec<String>,
    /// What the policies that are to be detached deny, by ARN. Read for a dry run only.
    lifted_denials: Vec<(String, Vec<String>)>,
}

impl Resource for Role {
    type Api = Object;
    type Call = Call;
    type Extra = Extra;

    const DESCRIPTOR: AwsDescriptor = AwsDescriptor {
        arn_prefix: Some("role/"),
        read_actions: "iam:GetRole iam:GetRolePolicy iam:ListAttachedRolePolicies iam:ListInstanceProfilesForRole
            iam:ListPolicies iam:ListRolePolicies",
        write_actions: "iam:AttachRolePolicy iam:CreateRole iam:DeleteRole iam:DeleteRolePermissionsBoundary
            iam:DeleteRolePolicy iam:DetachRolePolicy iam:PutRolePermissionsBoundary iam:PutRolePolicy
            iam:RemoveRoleFromInstanceProfile iam:TagRole iam:UntagRole iam:UpdateAssumeRolePolicy iam:UpdateRole",
        command_actions: "iam:GetPolicy iam:GetPolicyVersion iam:ListRoles",
        // Neither the tagging API nor ListRoles gives the tags of a role.
        sweep: &[],
        names_in_call: |call| call.request.named(&["roleName"]),
        ..super::IAM
    };
    const SHORTHANDS: &[(&str, &str)] = &[("trust", TRUST), (AWS_MANAGED, "policyArns")];
    const NAME: NameRule = NameRule::Given(1, 64, super::PUNCTUATION);
    const FIELDS: &[Field<Call>] = &[
        Field::fixed("path"),
        Field::value(BOUNDARY, Call::Boundary).widens(|it| it.removed("lifts the permissions boundary {}")),
        Field::value(TRUST, Call::Trust).by(policy_text).widens(access::policy::document),
        Field::value("description", Call::Settings).or("\"\""),
        Field::value("maxSessionDuration", Call::Settings).or("3600"),
        Field::attachments("policyArns", Call::Attachment, itself).or("[]").widens(access::iam::attached_policy),
        Field::attachments("inlinePolicies", Call::Inline, inline_key)
            .or("[]")
            .by(inline_meaning)
            .widens(access::iam::inline_policy),
        Field::uncompared("trust"),
        Field::uncompared(AWS_MANAGED).widens(access::iam::aws_managed_policies),
    ];
    const IMPLIED: &[(&str, &str)] = &[super::ROOT_PATH];

    fn prepare(spec: &mut Parameters, context: &Context) -> Result<()> {
        let own = arn(context, spec);
        for text in spec.assume_role_policy.iter_mut() {
            *text = policy::declared("assumeRolePolicy", text, &own, &spec.arns)?;
        }
        for InlinePolicy { name, policy } in spec.inline_policies.iter_mut().flatten() {
            *policy = policy::declared(&format!("inlinePolicies.{name}.policy"), policy, &own, &spec.arns)?;
        }
        if let Some(trust) = &spec.trust {
            spec.assume_role_policy = Some(trust_policy(trust));
        }
        if spec.aws_managed_policies.is_some() {
            spec.policy_arns.get_or_insert_default();
        }
        Ok(())
    }

    async fn read(aws: &Caller<'_>, spec: &Parameters) -> Answer<Reading<Self>> {
        let (iam, name) = (aws.iam(), aws.name());
        let reply = call!(aws, "iam:GetRole", iam.get_role().role_name(name)).none_on(&super::NOT_FOUND)?;
        let Some(role) = reply.and_then(|reply| reply.role) else { return Ok(Reading::absent()) };
        let (tags, mut extra) = (super::tags_of(role.tags()), Extra::default());
        let mut have = Parameters {
            path: Some(role.path),
            description: role.description,
            max_session_duration: role.max_session_duration.or(Some(3600)),
            assume_role_policy: role.assume_role_policy_document.as_deref().map(decoded),
            permissions_boundary: role.permissions_boundary.and_then(|boundary| boundary.permissions_boundary_arn),
            ..Default::default()
        };

        if aws.is_deleting() || aws.manages("policyArns", &spec.policy_arns) {
            let attached = pages!(aws, "iam:ListAttachedRolePolicies", iam.list_attached_role_policies().role_name(name), set_marker <- marker, attached_policies);
            let arns: Vec<_> =
                attached.map_err(Self::stale_if_missing)?.into_iter().filter_map(|each| each.policy_arn).collect();
            extra.aws_policies = aws_policies(arns.iter().cloned());
            extra.lifted_denials =
                super::denials::lifted(aws, &arns, spec.policy_arns.as_deref().unwrap_or_default()).await;
            have.policy_arns = Some(arns);
        }
        let wanted = spec.aws_managed_policies.as_deref().unwrap_or_default();
        if !aws.is_deleting() && wanted.iter().any(|name| !extra.aws_policies.contains_key(name)) {
            let all = pages!(aws, "iam:ListPolicies", iam.list_policies().scope(PolicyScopeType::Aws).max_items(1000), set_marker <- marker, policies)?;
            extra.aws_policies.extend(aws_policies(all.into_iter().filter_map(|each| each.arn)));
            extra.aws_policies.retain(|name, _| wanted.contains(name));
        }
        if aws.is_deleting() || aws.manages("inlinePolicies", &spec.inline_policies) {
            have.inline_policies = Some(inline_policies(aws).await.map_err(Self::stale_if_missing)?);
        }
        if aws.is_deleting() {
            let request = iam.list_instance_profiles_for_role().role_name(name);
            let profiles =
                pages!(aws, "iam:ListInstanceProfilesForRole", request, set_marker <- marker, instance_profiles)
                    .map_err(Self::stale_if_missing)?;
            extra.profiles = profiles.into_iter().map(|profile| profile.instance_profile_name).collect();
        }
        Ok(Live::new(&role.role_id, tags, have, Facts { id: Some(role.role_id.clone()), arn: Some(role.arn) })
            .with(extra))
    }

    fn complete(want: &mut Parameters, reading: &Reading<Self>) -> Result<()> {
        let known =
            want.aws_managed_policies.iter().flatten().filter_map(|name| reading.extra.aws_policies.get(name).cloned());
        want.policy_arns.iter_mut().for_each(|arns| arns.extend(known.clone()));
        Ok(())
    }

    fn refine(planner: &mut Planner<Self>) {
        let State { want, have, facts, extra, .. } = &*planner.state.clone();
        planner.preview_arn(arn(planner.context, want));
        planner.refuse_rewritten_principals(TRUST);
        let trust = [have, want].map(|spec| spec.assume_role_policy.as_deref());
        super::auto_mode::hold(&mut planner.plan, facts.arn.as_deref().unwrap_or_default(), TRUST, trust);
        for (arn, findings) in &extra.lifted_denials {
            planner.plan.widen(&format!("policyArns/{arn}"), findings.clone());
        }
        let unknown = want.aws_managed_policies.iter().flatten().find(|name| !extra.aws_policies.contains_key(*name));
        if let Some(name) = unknown.filter(|_| planner.live.is_some()) {
            let error =
                Error::invalid(AWS_MANAGED, format!("AWS has no policy named {name}. Correct it; the case counts"));
            planner.plan.refuse(AWS_MANAGED, diff::one(AWS_MANAGED, None, Some(name)), error);
        }
        let lifts_boundary = want.permissions_boundary.as_deref() == Some("");
        for change in &mut planner.plan.changes {
            let grants = change.differences.iter().any(|difference| difference.desired.is_some());
            match change.key.split('/').next() {
                // A grant waits for the boundary and the trust policy, or it could reach whoever was trusted before.
                Some("policyArns" | "inlinePolicies") if grants => {
                    change.after((!lifts_boundary).then_some(BOUNDARY).into_iter().chain([TRUST]))
                }
                // A misspelt name detaches nothing.
                Some("policyArns") => change.after([AWS_MANAGED]),
                _ => continue,
            };
        }
        if lifts_boundary {
            // The boundary stays until the permissions that it limits are removed.
            let is_right = |key: &String| key.starts_with("policyArns/") || key.starts_with("inlinePolicies/");
            let rights: Vec<_> =
                planner.plan.changes.iter().map(|change| change.key.clone()).filter(is_right).collect();
            planner.change(BOUNDARY).map(|change| change.after(rights));
            planner.plan.changes.sort_by_key(|change| change.key == BOUNDARY);
        }
    }

    fn teardown(planner: &mut Planner<Self>) -> Result<()> {
        for profile in &planner.state.clone().extra.profiles {
            planner.remove("instanceProfiles", profile, Call::LeaveProfile);
        }
        Ok(())
    }

    fn finish_as_spec(spec: &Parameters, _: &Context, live: &Live<Self>, actual: &mut Value) {
        let mut arns = live.spec.policy_arns.clone().unwrap_or_default();
        let attached = aws_policies(arns.iter().cloned());
        let names = spec.aws_managed_policies.iter().flatten().filter(|name| attached.contains_key(*name));
        let names: Vec<_> = names.collect();
        arns.retain(|arn| names.iter().all(|name| attached.get(*name) != Some(arn)));
        (actual[AWS_MANAGED], actual["policyArns"]) = (json!(names), json!(arns));
        // Leaving the field out would leave a boundary in place.
        actual[BOUNDARY] = json!(live.spec.permissions_boundary.as_deref().unwrap_or_default());
    }

    async fn create(aws: &Caller<'_>, State { want, .. }: &State<Self>, tags: &Tags) -> Answer<Outcome> {
        let request = (aws.iam().create_role().role_name(aws.name()).set_path(want.path.clone()))
            .set_assume_role_policy_document(want.assume_role_policy.clone())
            .set_description(want.description.clone())
            .set_max_session_duration(want.max_session_duration)
            .set_permissions_boundary(want.permissions_boundary.clone().filter(|arn| !arn.is_empty()))
            .set_tags(to_tags(tags)?);
        done(call!(aws, "iam:CreateRole", request))
    }

    async fn edit(aws: &Caller<'_>, State { want, have, .. }: &State<Self>, edit: &Edit<Call>) -> Answer<Outcome> {
        let (iam, name) = (aws.iam(), aws.name());
        match (edit.call, edit.verb) {
            (Call::Boundary, _) => match want.permissions_boundary.as_deref().unwrap_or_default() {
                "" => {
                    let request = iam.delete_role_permissions_boundary().role_name(name);
                    done(call!(aws, "iam:DeleteRolePermissionsBoundary", request))
                }
                arn => {
                    let request = iam.put_role_permissions_boundary().role_name(name).permissions_boundary(arn);
                    done(call!(aws, "iam:PutRolePermissionsBoundary", request))
                }
            },
            (Call::Trust, _) => {
                let document = want.assume_role_policy.clone();
                let request = iam.update_assume_role_policy().role_name(name).set_policy_document(document);
                done(call!(aws, "iam:UpdateAssumeRolePolicy", request))
            }
            // A duration that is left out of this call goes back to one hour.
            (Call::Settings, _) => {
                let request = (iam.update_role().role_name(name))
                    .set_description(want.description.clone().or(have.description.clone()))
                    .set_max_session_duration(want.max_session_duration.or(have.max_session_duration));
                done(call!(aws, "iam:UpdateRole", request))
            }
            (Call::Attachment, Verb::Remove) => {
                let request = iam.detach_role_policy().role_name(name).policy_arn(edit.item::<String>()?);
                done(call!(aws, "iam:DetachRolePolicy", request))
            }
            (Call::Attachment, _) => {
                let request = iam.attach_role_policy().role_name(name).policy_arn(edit.item::<String>()?);
                done(call!(aws, "iam:AttachRolePolicy", request))
            }
            (Call::Inline, Verb::Remove) => {
                let request = iam.delete_role_policy().role_name(name).policy_name(edit.item::<InlinePolicy>()?.name);
                done(call!(aws, "iam:DeleteRolePolicy", request))
            }
            (Call::Inline, _) => {
                let inline: InlinePolicy = edit.item()?;
                let request =
                    iam.put_role_policy().role_name(name).policy_name(inline.name).policy_document(inline.policy);
                done(call!(aws, "iam:PutRolePolicy", request))
            }
            (Call::LeaveProfile, _) => {
                done(super::instance_profile::remove_role(aws, &edit.item::<String>()?, name).await)
            }
        }
    }

    tagging!("Role", tag_role, untag_role, |aws, _| role_name(aws.name()));

    async fn delete(aws: &Caller<'_>, _: &State<Self>) -> Answer<()> {
        call!(aws, "iam:DeleteRole", aws.iam().delete_role().role_name(aws.name())).map(drop)
    }

    async fn list(aws: &Caller<'_>) -> Answer<Vec<Listed>> {
        let roles = pages!(aws, "iam:ListRoles", aws.iam().list_roles(), set_marker <- marker, roles)?;
        let role = |role: aws_sdk_iam::types::Role| Listed {
            is_built_in: ["/aws-service-role/", "/aws-reserved/"].iter().any(|path| role.path.starts_with(path)),
            ..Listed::named(role.role_name)
        };
        Ok(roles.into_iter().map(role).collect())
    }
}

fn arn(context: &Context, spec: &Parameters) -> String {
    super::arn(context, &format!("role{}", spec.path.as_deref().unwrap_or("/")))
}

/// IAM ignores the case of a name.
fn inline_key(inline: &Value) -> String {
    by_name(inline).to_lowercase()
}

fn inline_meaning(mut inline: Value) -> Value {
    inline["name"] = inline_key(&inline).into();
    inline["policy"] = policy_text(inline["policy"].take());
    inline
}

fn aws_policies(arns: impl Iterator<Item = String>) -> BTreeMap<String, String> {
    let name = |arn: &str| Some(Arn::parse(arn).filter(|arn| arn.account == "aws")?.name().to_owned());
    arns.filter_map(|arn| Some((name(&arn)?, arn))).collect()
}

async fn inline_policies(aws: &Caller<'_>) -> Answer<Vec<InlinePolicy>> {
    let mut policies = Vec::new();
    for name in pages!(aws, "iam:ListRolePolicies", aws.iam().list_role_policies().role_name(aws.name()), set_marker <- marker, policy_names)?
    {
        let request = aws.iam().get_role_policy().role_name(aws.name()).policy_name(&name);
        let reply = call!(aws, "iam:GetRolePolicy", request).none_on(&super::NOT_FOUND)?;
        policies.extend(reply.map(|reply| InlinePolicy { name, policy: decoded(&reply.policy_document) }));
    }
    Ok(policies)
}

/// Writes out a Role's `trust`.
fn trust_policy(trust: &Trust) -> String {
    let allow = |principal, action| json!({"Effect": "Allow", "Principal": principal, "Action": action});
    let (pods, services): (Vec<_>, Vec<_>) =
        trust.services.iter().flatten().partition(|service| service.starts_with("pods.eks."));
    let mut statements = Vec::new();
    statements.extend((!services.is_empty()).then(|| allow(json!({"Service": services}), json!("sts:AssumeRole"))));
    // Pod Identity tags each session with its pod.
    statements.extend(
        (!pods.is_empty()).then(|| allow(json!({"Service": pods}), json!(["sts:AssumeRole", "sts:TagSession"]))),
    );
    statements
        .extend(trust.principals.as_ref().map(|principals| allow(json!({"AWS": principals}), json!("sts:AssumeRole"))));
    for ServiceAccount { provider, namespace, name } in trust.service_accounts.iter().flatten() {
        let issuer = Arn::parse(provider).map_or(provider.as_str(), |arn| arn.after_type());
        let mut statement = allow(json!({"Federated": provider}), json!("sts:AssumeRoleWithWebIdentity"));
        statement["Condition"] = json!({"StringEquals": {
            format!("{issuer}:sub"): format!("system:serviceaccount:{namespace}:{name}"),
            format!("{issuer}:aud"): "sts.amazonaws.com",
        }});
        statements.push(statement);
    }
    json!({"Version": "2012-10-17", "Statement": statements}).to_string()
}
