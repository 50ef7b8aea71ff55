//! DynamoDB tables.

use itertools::Itertools;
use serde_json::json;

use super::common::{Converter, becomes, check_complete, part_of};
use super::kms::KEY;
use crate::convert::fields::Fields;

const TABLE: &str = "dynamodb.Table";

pub const KINDS: &[Converter] = &[
    becomes(TABLE, "Table.dynamodb", table).late_init(&[
        "deletionProtectionEnabled=false",
        "tableClass=STANDARD",
        "ttl.enabled=false",
        "pointInTimeRecovery.enabled=false",
        "pointInTimeRecovery.recoveryPeriodInDays=0",
        // It grows with the table's traffic, and cannot be lowered again.
        "warmThroughput.readUnitsPerSecond",
        "warmThroughput.writeUnitsPerSecond",
        "globalSecondaryIndex.warmThroughput.readUnitsPerSecond",
        "globalSecondaryIndex.warmThroughput.writeUnitsPerSecond",
    ]),
    part_of("dynamodb.ResourcePolicy", "resourceArn", TABLE).late_init(&["confirmRemoveSelfResourceAccess=false"]),
    part_of("dynamodb.KinesisStreamingDestination", "tableName", TABLE),
];

fn table(table: &mut Fields) {
    table.list("attribute", "attributeDefinitions", |attribute| {
        attribute.rename(&[("name", "attributeName"), ("type", "attributeType")]);
    });
    let hash_key = table.take_text("hashKey");
    keys(table, hash_key.as_deref());
    throughput(table);
    table.list("globalSecondaryIndex", "globalSecondaryIndexes", |global| {
        let hash_key = global.take_text("hashKey");
        index(global, hash_key.as_deref());
        global.list("keySchema", "keySchema", |key| key.keep(&["attributeName", "keyType"]));
        throughput(global);
    });
    table.list("localSecondaryIndex", "localSecondaryIndexes", |local| index(local, hash_key.as_deref()));
    check_complete(table, &["globalSecondaryIndexes"], "globalSecondaryIndex");

    table.block("ttl", "timeToLiveSpecification", |ttl| {
        ttl.keep(&["attributeName", "enabled"]);
        if ttl.out.get("attributeName").is_some() && ttl.out.get("enabled").is_none() {
            ttl.set("enabled", false);
        }
    });
    table.block("pointInTimeRecovery", "pointInTimeRecoverySpecification", |recovery| {
        recovery.rename(&[("enabled", "pointInTimeRecoveryEnabled"), ("recoveryPeriodInDays", "recoveryPeriodInDays")]);
    });
    table.block("serverSideEncryption", "sseSpecification", |encryption| {
        let is_enabled = encryption.take_flag("enabled");
        encryption.set("sseEnabled", is_enabled);
        if is_enabled == Some(true) {
            encryption.set("sseType", "KMS");
            encryption.refer("kmsKeyArn", KEY, "kmsMasterKeyId");
        }
    });
    // The view of a stream that was turned off stays in the spec.
    let view = table.take("streamViewType");
    if table.take_flag("streamEnabled") == Some(true) {
        table.set("streamSpecification", json!({"streamViewType": view}));
    }
    table.fold("dynamodb.ResourcePolicy", &["resourcePolicy"], |policy| {
        policy.json("policy", "resourcePolicy.policyDocument");
    });
    table.fold("dynamodb.KinesisStreamingDestination", &["kinesisStreamSpecification"], |destination| {
        destination.refer("streamArn", "kinesis.Stream", "streamArn");
        destination.keep(&["approximateCreationDateTimePrecision"]);
        destination.out = json!({"kinesisStreamSpecification": destination.out});
    });
}

fn keys(fields: &mut Fields, hash_key: Option<&str>) {
    let range_key = fields.take_text("rangeKey");
    let keys = [(hash_key, "HASH"), (range_key.as_deref(), "RANGE")].into_iter();
    let keys = keys.filter_map(|(name, type_)| Some(json!({"attributeName": name?, "keyType": type_}))).collect_vec();
    fields.set("keySchema", Some(keys).filter(|keys| !keys.is_empty()));
}

fn index(index: &mut Fields, hash_key: Option<&str>) {
    index.rename(&[("name", "indexName"), ("projectionType", "projection.projectionType")]);
    index.set("projection.nonKeyAttributes", Some(index.take("nonKeyAttributes")).filter(|names| **names != json!([])));
    keys(index, hash_key);
}

fn throughput(fields: &mut Fields) {
    for (from, to) in [("readCapacity", "readCapacityUnits"), ("writeCapacity", "writeCapacityUnits")] {
        // Terraform has 0 for a table that is billed by the request.
        fields.ignore_if(from, "0");
        fields.set(&format!("provisionedThroughput.{to}"), fields.take(from));
    }
    fields.block("onDemandThroughput", "onDemandThroughput", |most| {
        most.keep(&["maxReadRequestUnits", "maxWriteRequestUnits"]);
    });
    fields.block("warmThroughput", "warmThroughput", |warm| warm.keep(&["readUnitsPerSecond", "writeUnitsPerSecond"]));
}
