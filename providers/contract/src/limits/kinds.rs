//! Which generated kinds a ProviderConfig allows. Turning a type on must not widen what a tenant may do.

use windlass_crds::config::Allow;
use windlass_crds::limited::{Limited, Listing};

use super::violations::refusal;
use crate::Error;

/// Refuses a kind that no limit can hold. No resource of such a kind is managed any further either.
pub fn refuse_privileged(config: &str, allow: &Allow, kind: &str, limited: &Limited) -> Result<(), Error> {
    let what = format!("the kind {kind}");
    if limited.escapes_boundary && allow.permissions_boundary.is_some() {
        let remedy = "That kind can give rights that spec.allow.permissionsBoundary does not hold. \
            Declare the rights in a Role or a User.iam, or use another ProviderConfig";
        return Err(refusal(config, &what, remedy));
    }
    match limited.listing {
        Listing::ByName(reason) if !allow.kinds.iter().flatten().any(|listed| listed == kind) => {
            let list = if allow.kinds.is_some() { kind.into() } else { format!(r#"["*", "*.*", {kind}]"#) };
            Err(refusal(config, &format!("{what}, because {reason}"), &format!("Put {list} in spec.allow.kinds there")))
        }
        _ => Ok(()),
    }
}

/// Refuses a generated kind that a ProviderConfig with a limit does not list. `namespaces` alone is no limit.
pub fn check_listed(
    config: &str,
    allow: &Allow,
    enforces_tags: bool,
    kind: &str,
    limited: &Limited,
) -> Result<(), Error> {
    let has_limit = enforces_tags
        || allow.regions.is_some()
        || allow.name_prefix.is_some()
        || allow.permissions_boundary.is_some()
        || allow.unmanaged_parents == Some(false);
    if limited.listing == Listing::Never || !has_limit || allow.lists(kind) {
        return Ok(());
    }
    let remedy = format!(
        r#"It has limits, so it allows only the generated kinds that it lists. Put ["*", {kind}] in spec.allow.kinds there"#
    );
    Err(refusal(config, &format!("the kind {kind}"), &remedy))
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, from_value, json};

    use super::*;

    fn allows(allow: Value, kind: &str, listing: Listing, escapes_boundary: bool) -> bool {
        let (allow, limited) = (from_value(allow).unwrap(), Limited { listing, escapes_boundary, ..Limited::USUAL });
        refuse_privileged("c", &allow, kind, &limited).and(check_listed("c", &allow, false, kind, &limited)).is_ok()
    }

    #[test]
    fn a_config_with_a_limit_gains_no_kind_that_it_does_not_list() {
        let topic = |allow| allows(allow, "Topic.sns", Listing::UnderLimits, false);
        assert!(topic(json!({})) && topic(json!({"namespaces": {}, "adoption": true, "deletion": false})));
        let limits = json!({"regions": [], "namePrefix": "a", "permissionsBoundary": "b", "unmanagedParents": false});
        for (limit, value) in limits.as_object().unwrap() {
            assert!(!topic(json!({limit: value})), "{limit}");
            assert!(allows(json!({limit: value}), "Bucket", Listing::Never, false));
        }
        let listed = ["Topic.sns", "*.sns", "*.*", "*", "*.sqs", "Topic"];
        assert_eq!(
            listed.map(|it| topic(json!({"regions": [], "kinds": [it]}))),
            [true, true, true, false, false, false]
        );
        let limited = Limited { listing: Listing::UnderLimits, ..Limited::USUAL };
        assert!(check_listed("c", &Allow::default(), true, "Topic.sns", &limited).is_err());
    }

    #[test]
    fn a_privileged_kind_is_allowed_only_by_its_name_and_never_under_a_boundary() {
        let stack = |allow| allows(allow, "Stack.cloudformation", Listing::ByName("it can"), true);
        assert!(!stack(json!({})) && !stack(json!({"kinds": ["*", "*.*", "*.cloudformation"]})));
        assert!(stack(json!({"kinds": ["Stack.cloudformation"]})));
        assert!(!stack(json!({"kinds": ["Stack.cloudformation"], "permissionsBoundary": "b"})));
    }
}
