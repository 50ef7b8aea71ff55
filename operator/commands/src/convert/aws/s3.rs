//! A Bucket and its companions.

use serde_json::{Value, json};

use super::common::{Converter, becomes, part_of};
use super::kms::KEY;
use crate::convert::fields::Fields;
use crate::convert::source::text;

const BUCKET: &str = "s3.Bucket";

const fn companion(kind: &'static str) -> Converter {
    part_of(kind, "bucket", BUCKET)
}

pub const KINDS: &[Converter] = &[
    becomes(BUCKET, "Bucket", bucket).late_init(&[
        "hostedZoneId",
        "bucketDomainName",
        "bucketRegionalDomainName",
        "requestPayer=BucketOwner",
        "bucketNamespace=global",
        "forceDestroy=false",
        "objectLockEnabled=false",
    ]),
    companion("s3.BucketPolicy"),
    companion("s3.BucketVersioning").late_init(&["versioningConfiguration.mfaDelete=Disabled"]),
    companion("s3.BucketPublicAccessBlock").late_init(&["skipDestroy=false"]),
    companion("s3.BucketOwnershipControls"),
    companion("s3.BucketServerSideEncryptionConfiguration")
        .late_init(&[r#"rule.blockedEncryptionTypes=["NONE"]"#, r#"rule.blockedEncryptionTypes=["SSE-C"]"#]),
    companion("s3.BucketLifecycleConfiguration")
        .late_init(&["transitionDefaultMinimumObjectSize=all_storage_classes_128K"]),
    companion("s3.BucketCorsConfiguration"),
    companion("s3.BucketWebsiteConfiguration"),
    companion("s3.BucketLogging"),
    companion("s3.BucketObjectLockConfiguration").late_init(&["objectLockEnabled=Enabled"]),
    companion("s3.BucketReplicationConfiguration").late_init(&["rule.priority=0"]),
    companion("s3.BucketNotification"),
];

fn bucket(bucket: &mut Fields) {
    bucket.keep(&["forceDestroy", "objectLockEnabled"]);
    let mut fold = |kind: &str, to: &str, convert: fn(&mut Fields)| {
        bucket.fold(&format!("{BUCKET}{kind}"), &[to], |companion| {
            // Windlass checks the owner by itself.
            companion.ignore(&["expectedBucketOwner"]);
            convert(companion);
        });
    };
    fold("Policy", "policy", |policy| policy.keep(&["policy"]));
    fold("Versioning", "versioning", |versioning| {
        versioning.ignore_if("versioningConfiguration.status", "Disabled");
        versioning.rename(&[("versioningConfiguration.status", "versioning")]);
    });
    fold("PublicAccessBlock", "publicAccessBlock", |block| {
        for flag in ["blockPublicAcls", "blockPublicPolicy", "ignorePublicAcls", "restrictPublicBuckets"] {
            // Terraform takes a flag that is left out as false.
            block.set(&format!("publicAccessBlock.{flag}"), false);
            block.rename(&[(flag, &format!("publicAccessBlock.{flag}"))]);
        }
    });
    fold("OwnershipControls", "objectOwnership", |controls| {
        controls.rename(&[("rule.objectOwnership", "objectOwnership")])
    });
    fold("ServerSideEncryptionConfiguration", "encryption", |all| {
        all.block("rule", "encryption", |rule| {
            rule.keep(&["bucketKeyEnabled"]);
            rule.block("applyServerSideEncryptionByDefault", "", |by| {
                by.keep(&["sseAlgorithm"]);
                by.link("kmsMasterKeyId", KEY, "kmsKeyId");
            });
        });
    });
    fold("LifecycleConfiguration", "lifecycleRules", |all| all.list("rule", "lifecycleRules", lifecycle_rule));
    fold("CorsConfiguration", "corsRules", |all| {
        all.list("corsRule", "corsRules", |rule| {
            rule.keep(&["id", "allowedHeaders", "allowedMethods", "allowedOrigins", "exposeHeaders", "maxAgeSeconds"]);
        });
    });
    fold("WebsiteConfiguration", "website", website);
    fold("Logging", "logging", |logging| {
        logging.link("targetBucket", BUCKET, "logging.targetBucket");
        logging.rename(&[("targetPrefix", "logging.targetPrefix")]);
    });
    fold("ObjectLockConfiguration", "objectLockRetention", |lock| {
        lock.set("objectLockEnabled", true);
        lock.block("rule.defaultRetention", "objectLockRetention", |retention| {
            ["days", "years"].iter().for_each(|unit| retention.ignore_if(unit, "0"));
            retention.keep(&["mode", "days", "years"]);
        });
    });
    fold("ReplicationConfiguration", "replication", |replication| {
        replication.link("role", "iam.Role", "replication.role");
        replication.list("rule", "replication.rules", replication_rule);
    });
    fold("Notification", "notifications", notifications);
}

fn filter(rule: &mut Fields) {
    rule.rename(&[("prefix", "filter.prefix")]);
    for within in ["filter", "filter.and"] {
        rule.block(within, "filter", |filter| {
            ["objectSizeGreaterThan", "objectSizeLessThan"].iter().for_each(|size| filter.ignore_if(size, "0"));
            filter.keep(&["prefix", "tags", "objectSizeGreaterThan", "objectSizeLessThan"]);
            if let Some(key) = filter.take_text("tag.key") {
                filter.set("tags", json!({key: filter.take_text("tag.value").unwrap_or_default()}));
            }
        });
    }
}

fn lifecycle_rule(rule: &mut Fields) {
    // Terraform has a time of day, which is always midnight.
    let date = |step: &mut Fields| {
        step.set("date", step.take_text("date").and_then(|date| date.split('T').next().map(String::from)))
    };
    let noncurrent = |step: &mut Fields| {
        step.ignore_if("newerNoncurrentVersions", "0");
        step.keep(&["noncurrentDays", "newerNoncurrentVersions", "storageClass"]);
    };
    filter(rule);
    rule.keep(&["id", "status", "abortIncompleteMultipartUpload.daysAfterInitiation"]);
    rule.block("expiration", "expiration", |expiration| {
        expiration.ignore_if("days", "0");
        expiration.ignore_if("expiredObjectDeleteMarker", "false");
        expiration.keep(&["days", "expiredObjectDeleteMarker"]);
        date(expiration);
    });
    rule.list("transition", "transitions", |transition| {
        date(transition);
        match transition.out.get("date") {
            Some(_) => transition.ignore_if("days", "0"),
            None => transition.set("days", 0),
        }
        transition.keep(&["days", "storageClass"]);
    });
    rule.block("noncurrentVersionExpiration", "noncurrentVersionExpiration", noncurrent);
    rule.list("noncurrentVersionTransition", "noncurrentVersionTransitions", noncurrent);
}

fn website(website: &mut Fields) {
    website
        .rename(&[("indexDocument.suffix", "website.indexDocument"), ("errorDocument.key", "website.errorDocument")]);
    website.block("redirectAllRequestsTo", "website.redirectAllRequestsTo", |to| to.keep(&["hostName", "protocol"]));
    website.list("routingRule", "website.routingRules", |rule| {
        rule.keep(&["condition.httpErrorCodeReturnedEquals", "condition.keyPrefixEquals"]);
        rule.block("redirect", "redirect", |to| {
            to.keep(&["hostName", "httpRedirectCode", "protocol", "replaceKeyPrefixWith", "replaceKeyWith"])
        });
    });
    // `routingRules` holds the same rules as JSON.
    if website.peek("routingRule").is_array() {
        website.ignore(&["routingRules"]);
    }
}

fn replication_rule(rule: &mut Fields) {
    let is_on = |fields: &Fields, path: &str| fields.take_text(path).map(|status| status == "Enabled");
    filter(rule);
    rule.keep(&["id", "priority", "status"]);
    rule.set("deleteMarkerReplication", is_on(rule, "deleteMarkerReplication.status"));
    rule.block("destination", "destination", |to| {
        to.link("bucket", BUCKET, "bucket");
        to.set("bucket", to.out["bucket"].as_str().and_then(|arn| arn.rsplit(':').next()).map(String::from));
        to.keep(&["storageClass"]);
        to.link("encryptionConfiguration.replicaKmsKeyId", KEY, "replicaKmsKeyId");
        if text(to.peek("accessControlTranslation.owner")) == "Destination" {
            to.ignore(&["accessControlTranslation"]);
            to.keep(&["account"]);
        }
        if is_on(to, "replicationTime.status") == Some(true) {
            to.ignore(&["replicationTime", "metrics"]);
            to.set("replicationTime", true);
        }
    });
    if ["replicaKmsKeyId", "replicaKmsKeyIdRef"].iter().any(|field| rule.out["destination"][field] != Value::Null) {
        rule.ignore_if("sourceSelectionCriteria.sseKmsEncryptedObjects.status", "Enabled");
    }
}

fn notifications(all: &mut Fields) {
    all.set("notifications", json!({}));
    all.rename(&[("eventbridge", "notifications.eventBridgeEnabled")]);
    for sort in ["queue", "topic", "lambdaFunction"] {
        all.list(sort, &format!("notifications.{sort}Configurations"), |one| {
            match sort {
                "queue" => one.link("queueArn", "sqs.Queue", "queueArn"),
                "topic" => one.refer("topicArn", "sns.Topic", "topicArn"),
                _ => one.refer("lambdaFunctionArn", "lambda.Function", "lambdaFunctionArn"),
            }
            one.keep(&["id", "events"]);
            one.rename(&[("filterPrefix", "filter.prefix"), ("filterSuffix", "filter.suffix")]);
        });
    }
}
