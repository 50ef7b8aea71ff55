//! The IAM kinds.

use serde_json::json;

use super::common::{Converter, becomes, check_complete, part_of};
use crate::convert::fields::Fields;

pub const ROLE: &str = "iam.Role";
pub const POLICY: &str = "iam.Policy";

pub const KINDS: &[Converter] = &[
    becomes(ROLE, "Role", role).late_init(&["path=/", "maxSessionDuration=3600"]),
    part_of("iam.RolePolicyAttachment", "role", ROLE),
    part_of("iam.RolePolicy", "role", ROLE),
    becomes(POLICY, "Policy", policy).late_init(&["path=/"]),
    becomes("iam.InstanceProfile", "InstanceProfile", profile).late_init(&["path=/"]),
    becomes("iam.OpenIDConnectProvider", "OpenIDConnectProvider", provider),
];

fn role(role: &mut Fields) {
    role.ignore(&["forceDetachPolicies"]);
    role.keep(&["assumeRolePolicy", "description", "path", "maxSessionDuration", "permissionsBoundary"]);
    role.list("inlinePolicy", "inlinePolicies", |inline| inline.keep(&["name", "policy"]));
    role.links("managedPolicyArns", "managedPolicyArns", POLICY, "policyArns");
    role.fold("iam.RolePolicyAttachment", &["policyArns", "policyArnRefs"], |attachment| {
        attachment.add("policyArn", attachment.resolve("policyArn", POLICY, false), "policyArns");
    });
    role.fold("iam.RolePolicy", &["inlinePolicies"], |inline| {
        let name = inline.source.cloud_name().rsplit(':').next();
        inline.set("inlinePolicies", [json!({"name": name, "policy": inline.take("policy")})]);
    });
    // The Role and a RolePolicy may both declare a policy of one name. The RolePolicy, which comes last, wins.
    if let Some(inline) = role.out.get_mut("inlinePolicies").and_then(|all| all.as_array_mut()) {
        *inline = itertools::Itertools::unique_by(inline.drain(..).rev(), |one| one["name"].to_string()).collect();
        inline.reverse();
    }
    check_complete(role, &["policyArns", "policyArnRefs"], "managedPolicyArns");
    check_complete(role, &["inlinePolicies"], "inlinePolicy");
}

fn policy(policy: &mut Fields) {
    policy.ignore(&["delayAfterPolicyCreationInMs"]);
    policy.keep(&["policy", "description", "path"]);
}

fn profile(profile: &mut Fields) {
    profile.keep(&["path"]);
    profile.link("role", ROLE, "role");
}

fn provider(provider: &mut Fields) {
    // IAM gives the URL back without its scheme.
    provider.set("url", provider.take_text("url").map(|url| format!("https://{}", url.trim_start_matches("https://"))));
    provider.rename(&[("clientIdList", "clientIds"), ("thumbprintList", "thumbprints")]);
}
