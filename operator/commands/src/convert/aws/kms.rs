//! KMS keys, with their aliases and replicas.

use windlass_crds::aws::key::ALIAS;

use super::common::{Converter, becomes, part_of};
use crate::convert::fields::Fields;

pub const KEY: &str = "kms.Key";

pub const KINDS: &[Converter] = &[
    becomes(KEY, "Key", key).late_init(&[
        "customerMasterKeySpec=SYMMETRIC_DEFAULT",
        "isEnabled=true",
        "multiRegion=false",
        "rotationPeriodInDays=365",
    ]),
    part_of("kms.Alias", "targetKeyId", KEY),
    becomes("kms.ReplicaKey", "Key", replica).late_init(&["enabled=true"]),
];

fn key(key: &mut Fields) {
    common(key);
    key.rename(&[
        ("customerMasterKeySpec", "keySpec"),
        ("enableKeyRotation", "enableRotation"),
        ("isEnabled", "enabled"),
    ]);
    key.keep(&["multiRegion"]);
    // These are the community provider's.
    key.keep(&["keySpec", "enabled"]);
    key.rename(&[("pendingWindowInDays", "deletionWindowDays")]);
    key.ignore_if("origin", "AWS_KMS");
    // Terraform's default holds for every type of key, and Windlass's only for the symmetric one.
    let usage = key.take_text("keyUsage").unwrap_or("ENCRYPT_DECRYPT".into());
    let is_symmetric = key.out["keySpec"].as_str().is_none_or(|key_spec| key_spec == "SYMMETRIC_DEFAULT");
    let is_default = is_symmetric && usage == "ENCRYPT_DECRYPT";
    key.set("keyUsage", (!is_default).then_some(usage));
    // Terraform shows a period of 0 while rotation is off.
    key.ignore_if("rotationPeriodInDays", "0");
    key.rename(&[("rotationPeriodInDays", "rotationPeriodDays")]);
    key.fold("kms.Alias", &["aliases"], |alias| {
        let name = alias.take_text("name").unwrap_or(alias.source.cloud_name().into());
        alias.set("aliases", [format!("{ALIAS}{}", name.strip_prefix(ALIAS).unwrap_or(&name))]);
    });
    if key.out["aliases"].is_array() && key.source.external_name().is_some() {
        key.source.note("", "Windlass removes any alias of it that is not in the input. Convert them all together");
    }
}

fn replica(replica: &mut Fields) {
    common(replica);
    replica.keep(&["enabled"]);
    replica.link("primaryKeyArn", KEY, "primaryKeyArn");
}

fn common(key: &mut Fields) {
    key.keep(&["description", "policy"]);
    key.rename(&[("deletionWindowInDays", "deletionWindowDays")]);
    if key.take_flag("bypassPolicyLockoutSafetyCheck") == Some(true) {
        let problem = "Windlass never bypasses that check. Let the policy allow it kms:PutKeyPolicy, and remove this";
        key.lose("bypassPolicyLockoutSafetyCheck", problem);
    }
}
