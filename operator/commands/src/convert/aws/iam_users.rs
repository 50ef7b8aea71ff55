//! IAM users and groups. Crossplane reports neither's policies, nor a user's groups, so those lists cannot be checked.

use serde_json::Value;

use super::common::{Converter, becomes, part_of, used_by};
use super::iam::POLICY;
use crate::convert::fields::Fields;
use crate::convert::input::Link;

const USER: &str = "iam.User";
const GROUP: &str = "iam.Group";
const MEMBERSHIP: &str = "iam.GroupMembership";

pub const KINDS: &[Converter] = &[
    becomes(USER, "User.iam", user).late_init(&["path=/", "forceDestroy=false"]),
    part_of("iam.UserPolicyAttachment", "user", USER),
    part_of("iam.UserGroupMembership", "user", USER),
    used_by(MEMBERSHIP, USER),
    becomes(GROUP, "Group.iam", |group| policies(group, "iam.GroupPolicyAttachment")).late_init(&["path=/"]),
    part_of("iam.GroupPolicyAttachment", "group", GROUP),
];

fn user(user: &mut Fields) {
    policies(user, "iam.UserPolicyAttachment");
    for membership in user.input.find(MEMBERSHIP, "") {
        // Each of its users reads it.
        let was_folded = membership.is_folded.get();
        membership.read_again();
        let mut fields = Fields::of(user.input, membership, user.host);
        fields.ignore(&["name", "region"]);
        let group = fields.resolve("group", GROUP, false);
        let members = fields.resolve_all("users", "user", USER).into_iter().flatten().map(|link| match link {
            Link::Value(name) => user.input.by_value(membership, name, USER, true),
            link => link,
        });
        let mut is_member = false;
        for member in members {
            match member {
                Link::Object(object, _) => is_member |= object.position == user.source.position,
                _ => fields.lose(
                    "users",
                    "a user has its groups, and one of these is not in the input. Convert them together",
                ),
            }
        }
        if is_member {
            user.embed(membership);
            fields.refer_each("group", GROUP, group, "groups");
            user.set("groups", fields.out.get("groups").unwrap_or(&Value::Null));
        }
        membership.is_folded.set(was_folded || is_member);
    }
    user.fold("iam.UserGroupMembership", &["groups"], |membership| {
        membership.refer_all("groups", "group", GROUP, "groups")
    });
    user.may_be_incomplete("groups");
}

fn policies(identity: &mut Fields, attachments: &str) {
    identity.fold(attachments, &["managedPolicyArns"], |attachment| {
        attachment.refer_each("policyArn", POLICY, attachment.resolve("policyArn", POLICY, false), "managedPolicyArns");
    });
    identity.may_be_incomplete("managedPolicyArns");
}
