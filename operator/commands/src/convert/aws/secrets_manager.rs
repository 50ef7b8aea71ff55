//! Secrets Manager's secrets.

use serde_json::json;

use super::common::{Converter, becomes, check_complete, part_of, set_external_name, take_name};
use super::kms::KEY;
use crate::convert::fields::Fields;

const SECRET: &str = "secretsmanager.Secret";
const POLICY: &str = "secretsmanager.SecretPolicy";
const ROTATION: &str = "secretsmanager.SecretRotation";
const VERSION: &str = "secretsmanager.SecretVersion";

pub const KINDS: &[Converter] = &[
    becomes(SECRET, "Secret", secret).late_init(&[
        "recoveryWindowInDays=30",
        "forceOverwriteReplicaSecret=false",
        "replica.kmsKeyId=alias/aws/secretsmanager",
    ]),
    part_of(POLICY, "secretArn", SECRET),
    part_of(ROTATION, "secretId", SECRET),
    part_of(VERSION, "secretId", SECRET),
];

fn secret(secret: &mut Fields) {
    // The external name is the ARN, which is the name followed by a hyphen and six characters.
    let of_arn = secret.source.external_name().and_then(|arn| arn.split_once(":secret:")?.1.rsplit_once('-'));
    let name = take_name(secret).or(of_arn.map(|(name, _)| name.into()));
    set_external_name(secret, name);
    secret.keep(&["description"]);
    secret.link("kmsKeyId", KEY, "kmsKeyId");
    secret.rename(&[("recoveryWindowInDays", "recoveryWindowDays")]);
    secret.list("replica", "replicas", |replica| {
        replica.keep(&["region"]);
        if replica.peek("kmsKeyId") == "alias/aws/secretsmanager" {
            replica.ignore(&["kmsKeyId"]);
        }
        replica.link("kmsKeyId", KEY, "kmsKeyId");
    });
    check_complete(secret, &["replicas"], "replica");

    let [has_policy, rotates] = [POLICY, ROTATION].map(|kind| !secret.input.companions(secret.source, kind).is_empty());
    // Crossplane late-initializes this field from the companion's.
    secret.ignore(has_policy.then_some("policy").as_slice());
    secret.keep(&["policy"]);
    secret.fold(POLICY, &["policy"], |policy| policy.keep(&["policy", "blockPublicPolicy"]));
    secret.fold(ROTATION, &["rotation"], rotation);
    secret.fold(VERSION, &["valueFrom"], if rotates { first_version } else { version });
}

fn rotation(rotation: &mut Fields) {
    let days = rotation.take_text("rotationRules.automaticallyAfterDays");
    let rate = days.filter(|days| days != "0").map(|days| format!("rate({days} days)"));
    rotation.set("rotation.schedule", rotation.take_text("rotationRules.scheduleExpression").or(rate));
    // Terraform's default is the opposite of Windlass's.
    rotation.set("rotation.rotateImmediately", rotation.take_flag("rotateImmediately").unwrap_or(true));
    rotation.rename(&[("rotationRules.duration", "rotation.duration")]);
    rotation.refer("rotationLambdaArn", "lambda.Function", "rotation.lambdaArn");
    if rotation.out["rotation"]["lambdaArn"].is_null() {
        rotation.lose("rotationLambdaArn", "Windlass needs the function's ARN. Write it out");
    }
}

fn first_version(version: &mut Fields) {
    version.ignore(&["secretStringSecretRef", "secretBinarySecretRef", "versionStages"]);
    version.source.note("", "its value is not managed, because the secret's rotation replaces it");
}

fn version(version: &mut Fields) {
    let stages = version.take("versionStages");
    if !stages.is_null() && *stages != json!(["AWSCURRENT"]) {
        version.lose("versionStages", "Windlass manages only the version AWSCURRENT. Convert without this one");
    }
    if version.has("secretBinarySecretRef") {
        let problem = "Crossplane decodes the value from base64, and Windlass stores it as it is. \
            Decode it in the Secret, and write valueFrom with binary: true";
        version.lose("secretBinarySecretRef", problem);
    }
    let source = version.take("secretStringSecretRef");
    if source["namespace"].as_str().is_some_and(|namespace| Some(namespace) != version.host.namespace.as_deref()) {
        version.lose("secretStringSecretRef", "a Secret is read in the object's own namespace. Give that one in -n");
    } else if source.is_object() {
        version.set("valueFrom.secretRef", json!({"name": source["name"], "key": source["key"]}));
    }
}
