//! What EKS Auto Mode needs of a cluster's role. Without it, a running cluster starts no node and updates no load balancer.

use windlass_contract::{Change, Hold, Plan};

use crate::access::{items, pattern, texts};
use crate::resource::prelude::*;

/// Each name also stands for the policy's later editions, which end in a version.
const POLICIES: [&str; 4] = [
    "AmazonEKSBlockStoragePolicy",
    "AmazonEKSComputePolicy",
    "AmazonEKSLoadBalancingPolicy",
    "AmazonEKSNetworkingPolicy",
];
const WHY: &str = "runs in Auto Mode with this role, and needs what this edit removes. \
    Declare it again, or set autoMode.enabled: false there. If other policies give the same rights, remove it in IAM";

/// A statement with NotAction may allow it, so it gets the benefit of the doubt.
pub fn allows_tags(policy: &Value) -> bool {
    let names_it = |action: &&str| pattern::covers(&action.to_lowercase(), "sts:tagsession");
    let mut allowing = items(&policy["Statement"]).iter().filter(|statement| statement["Effect"] == "Allow");
    allowing.any(|statement| statement["Action"].is_null() || texts(&statement["Action"]).iter().any(names_it))
}

/// Holds the changes that take Auto Mode's rights from the role. `trust` has the present and the wanted trust policy.
pub fn hold<Step>(plan: &mut Plan<Step>, role_arn: &str, trust_key: &str, trust: [Option<&str>; 2]) {
    let [has_tags, keeps_tags] = trust
        .map(|text| text.and_then(|text| serde_json::from_str::<Value>(text).ok()).is_some_and(|it| allows_tags(&it)));
    let is_needed = |arn: Arn| arn.account == "aws" && POLICIES.iter().any(|name| arn.name().starts_with(name));
    let takes_away = |change: &&Change<Step>| match change.key.strip_prefix("policyArns/") {
        Some(arn) => Arn::parse(arn).is_some_and(is_needed) && change.differences.iter().all(|it| it.desired.is_none()),
        None => change.key == trust_key && has_tags && !keeps_tags,
    };
    let changes = non_empty(plan.changes.iter().filter(takes_away).map(|change| change.key.clone()));
    let hold = |changes| Hold { changes, kind: "Cluster", fact: "autoModeRoleArn", id: role_arn.into(), why: WHY };
    plan.holds.extend(changes.map(hold));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn session_tags_are_allowed_by_name_or_by_pattern() {
        let allows =
            |effect: &str, action: Value| allows_tags(&json!({"Statement": {"Effect": effect, "Action": action}}));
        assert!(allows("Allow", json!(["sts:AssumeRole", "sts:TagSession"])) && allows("Allow", json!("sts:*")));
        assert!(!allows("Allow", json!("sts:AssumeRole")) && !allows("Deny", json!("sts:TagSession")));
    }

    #[test]
    fn only_the_loss_of_auto_modes_own_rights_is_held() {
        let trust = |action: &str| json!({"Statement": {"Effect": "Allow", "Action": action}}).to_string();
        let key = |name: &str| format!("policyArns/arn:aws:iam::aws:policy/AmazonEKS{name}Policy");
        let held = |before: &str, after: &str| {
            let mut plan = Plan::default();
            plan.update("trust", diff::one("trust", Some("a"), Some("b")), ());
            plan.update(&key("Compute"), diff::one("policyArns", Some("a"), None), ());
            plan.update(&key("Cluster"), diff::one("policyArns", Some("a"), None), ());
            plan.update(&key("Networking"), diff::one("policyArns", None, Some("a")), ());
            hold(&mut plan, "arn", "trust", [Some(trust(before).as_str()), Some(trust(after).as_str())]);
            plan.holds.remove(0).changes
        };
        assert_eq!(held("sts:*", "sts:AssumeRole"), ["trust".to_owned(), key("Compute")]);
        assert_eq!(held("sts:*", "sts:TagSession"), [key("Compute")]);
        assert_eq!(held("sts:AssumeRole", "sts:AssumeRole"), [key("Compute")]);
    }
}
