//! Launch templates and Auto Scaling groups.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use itertools::Itertools;
use serde_json::json;

use super::common::{Converter, becomes, part_of, set_external_name, take_name};
use super::kms::KEY;
use super::network::{GROUP, SUBNET};
use crate::convert::fields::Fields;
use crate::convert::input::Link;
use crate::convert::source::Source;

const TEMPLATE: &str = "ec2.LaunchTemplate";
const SCALING_GROUP: &str = "autoscaling.AutoscalingGroup";

pub const KINDS: &[Converter] = &[
    becomes(TEMPLATE, "LaunchTemplate", template).late_init(&[
        "defaultVersion",
        "disableApiStop=false",
        "disableApiTermination=false",
        "metadataOptions.httpProtocolIpv6=disabled",
        "networkInterfaces.networkCardIndex=0",
        "networkInterfaces.ipv4AddressCount=0",
        "networkInterfaces.ipv4PrefixCount=0",
        "networkInterfaces.ipv6AddressCount=0",
        "networkInterfaces.ipv6PrefixCount=0",
        "blockDeviceMappings.ebs.volumeInitializationRate=0",
        "cpuOptions.coreCount=0",
        "cpuOptions.threadsPerCore=0",
        "instanceMarketOptions.spotOptions.blockDurationMinutes=0",
        "placement.partitionNumber=0",
        "capacityReservationSpecification.capacityReservationPreference=open",
        "enclaveOptions.enabled=false",
        "hibernationOptions.configured=false",
        "instanceInitiatedShutdownBehavior=stop",
        "maintenanceOptions.autoRecovery=default",
    ]),
    becomes(SCALING_GROUP, "AutoScalingGroup", scaling_group).late_init(&[
        "availabilityZones",
        "serviceLinkedRoleArn",
        "defaultCooldown=300",
        "metricsGranularity=1Minute",
        "healthCheckType=EC2",
        "availabilityZoneDistribution.capacityDistributionStrategy=balanced-best-effort",
        "capacityReservationSpecification.capacityReservationPreference=default",
        "instanceRefresh.strategy=Rolling",
        "instanceRefresh.preferences.maxHealthyPercentage=100",
        "mixedInstancesPolicy.instancesDistribution.onDemandAllocationStrategy=prioritized",
    ]),
    part_of("autoscaling.Attachment", "autoscalingGroupName", SCALING_GROUP),
];

fn template(template: &mut Fields) {
    set_external_name(template, take_name(template));
    if has_older_default(template.source) {
        let problem = "Windlass makes the newest version the default, which may replace nodes. Do that first";
        template.lose("defaultVersion", problem);
    }
    template.ignore(&["updateDefaultVersion"]);
    template.keep(&["imageId", "instanceType", "keyName", "ebsOptimized"]);
    template.rename(&[
        ("monitoring.enabled", "monitoring"),
        ("placement.groupName", "placementGroup"),
        ("capacityReservationSpecification.capacityReservationTarget.capacityReservationId", "capacityReservationId"),
    ]);
    further_settings(template);
    template.links("vpcSecurityGroupIds", "vpcSecurityGroupId", GROUP, "securityGroupIds");
    template.link("iamInstanceProfile.arn", "iam.InstanceProfile", "instanceProfile");
    template.link("iamInstanceProfile.name", "iam.InstanceProfile", "instanceProfile");
    template.block("metadataOptions", "metadataOptions", |options| {
        options.keep(&["httpEndpoint", "httpPutResponseHopLimit", "httpTokens", "instanceMetadataTags"]);
        options.keep(&["httpProtocolIpv6"]);
    });
    template.list("blockDeviceMappings", "blockDeviceMappings", |mapping| {
        mapping.keep(&["deviceName"]);
        mapping.block("ebs", "ebs", |disk| {
            disk.keep(&[
                "deleteOnTermination",
                "encrypted",
                "iops",
                "snapshotId",
                "throughput",
                "volumeInitializationRate",
                "volumeSize",
                "volumeType",
            ]);
            disk.link("kmsKeyId", KEY, "kmsKeyId");
        });
    });
    template.list("networkInterfaces", "networkInterfaces", interface);
    interface_groups(template);
    // Windlass gives instances and their volumes the same tags.
    let specifications = template.items("tagSpecifications");
    let of_instances =
        specifications.iter().find(|one| one.peek("resourceType") == "instance").map(|one| one.peek("tags"));
    let is_carried = |one: &&Fields| {
        ["instance", "volume"].iter().any(|sort| one.peek("resourceType") == sort)
            && Some(one.peek("tags")) == of_instances
    };
    specifications.iter().filter(is_carried).for_each(|one| one.ignore(&["resourceType", "tags"]));
    template.set("instanceTags", of_instances);
    // Other tags on volumes are not cosmetic, because backup plans select volumes by them.
    let is_secondary =
        |one: &&Fields| one.peek("resourceType").as_str().is_some_and(|sort| !["instance", "volume"].contains(&sort));
    for one in specifications.iter().filter(is_secondary) {
        one.ignore(&["resourceType"]);
        one.lose_cosmetic("tags", "Windlass tags only instances and their volumes. Do without these");
    }

    template.decode("userData", "it is not text in base64. Give it as plain text", |encoded| {
        String::from_utf8(BASE64_STANDARD.decode(encoded.replace('\n', "")).ok()?).ok()
    });
}

/// Purchasing, placement, processors and host names.
fn further_settings(template: &mut Fields) {
    template.keep(&["disableApiStop", "disableApiTermination", "instanceInitiatedShutdownBehavior"]);
    template.rename(&[
        ("creditSpecification.cpuCredits", "cpuCredits"),
        ("enclaveOptions.enabled", "nitroEnclaves"),
        ("hibernationOptions.configured", "hibernation"),
        ("maintenanceOptions.autoRecovery", "autoRecovery"),
        ("networkPerformanceOptions.bandwidthWeighting", "bandwidthWeighting"),
    ]);
    template.block("capacityReservationSpecification", "", |reservation| {
        let group = "capacityReservationResourceGroupArn";
        reservation.set(group, reservation.take(&format!("capacityReservationTarget.{group}")));
        // A target overrides this preference.
        if !reservation.items("capacityReservationTarget").is_empty() {
            reservation.ignore_if("capacityReservationPreference", "open");
        }
        reservation.keep(&["capacityReservationPreference"]);
    });
    template.block("instanceMarketOptions", "instanceMarketOptions", |market| {
        market.keep(&["marketType", "spotOptions.maxPrice", "spotOptions.spotInstanceType"]);
        market.keep(&["spotOptions.instanceInterruptionBehavior"]);
    });
    template.block("placement", "placement", |place| {
        place.keep(&["affinity", "availabilityZone", "groupId", "hostId", "hostResourceGroupArn"]);
        place.keep(&["partitionNumber", "tenancy"]);
    });
    template.block("cpuOptions", "cpuOptions", |cpu| {
        cpu.keep(&["amdSevSnp", "coreCount", "nestedVirtualization", "threadsPerCore"]);
    });
    template.block("privateDnsNameOptions", "privateDnsNameOptions", |names| {
        names.keep(&["enableResourceNameDnsARecord", "enableResourceNameDnsAaaaRecord", "hostnameType"]);
    });
    for license in template.items("licenseSpecification") {
        template.set("licenseConfigurationArns", license.take_text("licenseConfigurationArn").map(|arn| [arn]));
    }
    template.block("instanceRequirements", "instanceRequirements", requirements);
}

fn requirements(required: &mut Fields) {
    required.keep(&["acceleratorManufacturers", "acceleratorNames", "acceleratorTypes", "allowedInstanceTypes"]);
    required.keep(&["bareMetal", "burstablePerformance", "cpuManufacturers", "excludedInstanceTypes"]);
    required.keep(&["instanceGenerations", "localStorage", "localStorageTypes", "requireHibernateSupport"]);
    // Terraform writes 0 for a number that is not set.
    for price in [
        "maxSpotPriceAsPercentageOfOptimalOnDemandPrice",
        "onDemandMaxPricePercentageOverLowestPrice",
        "spotMaxPricePercentageOverLowestPrice",
    ] {
        required.ignore_if(price, "0");
        required.keep(&[price]);
    }
    for range in [
        "acceleratorCount",
        "acceleratorTotalMemoryMib",
        "baselineEbsBandwidthMbps",
        "memoryGibPerVcpu",
        "memoryMib",
        "networkBandwidthGbps",
        "networkInterfaceCount",
        "totalLocalStorageGb",
        "vcpuCount",
    ] {
        required.block(range, range, |bounds| {
            // A maximum of 0 means something only for accelerators, which it excludes.
            if range != "acceleratorCount" {
                bounds.ignore_if("max", "0");
            }
            bounds.keep(&["min", "max"]);
        });
    }
}

fn interface(interface: &mut Fields) {
    interface.set("deviceIndex", 0);
    interface.keep(&["associatePublicIpAddress", "deleteOnTermination", "description", "deviceIndex", "enaQueueCount"]);
    interface.keep(&["interfaceType", "ipv4PrefixCount", "ipv6AddressCount", "ipv6PrefixCount", "networkCardIndex"]);
    interface.keep(&["primaryIpv6"]);
    interface.rename(&[
        ("ipv4AddressCount", "secondaryPrivateIpAddressCount"),
        ("enaSrdSpecification.enaSrdEnabled", "enaExpress"),
        ("enaSrdSpecification.enaSrdUdpSpecification.enaSrdUdpEnabled", "enaExpressUdp"),
    ]);
    interface.block("connectionTrackingSpecification", "connectionTracking", |idle| {
        idle.keep(&["tcpEstablishedTimeout", "udpStreamTimeout", "udpTimeout"]);
    });
}

/// Windlass gives all interfaces the same security groups.
fn interface_groups(template: &mut Fields) {
    let groups = |interface: &mut Fields| interface.links("securityGroups", "securityGroup", GROUP, "securityGroupIds");
    let each = template.items("networkInterfaces").into_iter().map(|interface| interface.converted(groups));
    match each.dedup().at_most_one() {
        Ok(shared) => {
            for (field, value) in shared.iter().filter_map(|shared| shared.as_object()).flatten() {
                template.set(field, value);
            }
        }
        Err(_) => template
            .lose("networkInterfaces", "Windlass gives every interface the same security groups. Make them alike"),
    }
}

fn has_older_default(template: &Source) -> bool {
    let default =
        template.spec["forProvider"]["defaultVersion"].as_f64().or(template.observed("defaultVersion").as_f64());
    default.zip(template.observed("latestVersion").as_f64()).is_some_and(|(default, latest)| default != latest)
}

/// A reference resolves to the template's newest version, so it is used only if no version number is given.
pub fn use_template(fields: &mut Fields, id: &str, name: &str) {
    let version = fields.take_text("version").filter(|version| version.parse::<u32>().is_ok());
    fields.ignore(&["version"]);
    match (fields.resolve(id, TEMPLATE, version.is_none()), version) {
        (Some(Link::Value(id) | Link::Object(_, id)), Some(version)) if !id.is_null() => {
            fields.set("launchTemplate", json!({"id": id, "version": version}))
        }
        (Some(Link::Object(template, _)), None)
            if has_older_default(template) && fields.peek("version") != "$Latest" =>
        {
            fields.lose("version", "it stands for an older version than the newest. Give its number");
        }
        (Some(Link::Object(template, _)), None) => fields.set("launchTemplateRef.name", &template.name),
        (Some(Link::Name(named)), None) => fields.set("launchTemplateRef.name", &named["name"]),
        _ => fields.lose(
            id,
            "give the template's id and a version's number, or a reference to a LaunchTemplate and no number",
        ),
    }
    fields.ignore(&[name]);
}

fn scaling_group(group: &mut Fields) {
    group.ignore(&["forceDelete", "forceDeleteWarmPool", "waitForCapacityTimeout", "ignoreFailedScalingActivities"]);
    group.ignore(&["minElbCapacity", "waitForElbCapacity"]);
    group.keep(&[
        "capacityRebalance",
        "healthCheckGracePeriod",
        "healthCheckType",
        "maxInstanceLifetime",
        "protectFromScaleIn",
    ]);
    group.keep(&["suspendedProcesses", "terminationPolicies", "targetGroupArns"]);
    for size in ["minSize", "maxSize", "initialSize"] {
        group.set(&format!("scalingConfig.{size}"), group.take(size));
    }
    // In a live object, `desiredCapacity` is often just an autoscaler's value that Crossplane has late-initialized.
    if !group.source.is_live() && !group.has("initialSize") {
        group.rename(&[("desiredCapacity", "scalingConfig.desiredSize")]);
    } else if !group.take("desiredCapacity").is_null() {
        group.note("desiredCapacity", "it is left to an autoscaler. To enforce it, add scalingConfig.desiredSize");
    }
    group.links("vpcZoneIdentifier", "vpcZoneIdentifier", SUBNET, "subnetIds");
    group.block("launchTemplate", "", |template| use_template(template, "id", "name"));
    group.block("mixedInstancesPolicy.launchTemplate.launchTemplateSpecification", "", |template| {
        use_template(template, "launchTemplateId", "launchTemplateName");
    });
    group.list("mixedInstancesPolicy.launchTemplate.override", "mixedInstancesPolicy.overrides", |one| {
        one.keep(&["instanceType", "weightedCapacity"])
    });
    group.block("mixedInstancesPolicy.instancesDistribution", "mixedInstancesPolicy", |shares| {
        shares.keep(&["onDemandBaseCapacity", "onDemandPercentageAboveBaseCapacity", "spotAllocationStrategy"]);
        shares.ignore_if("spotInstancePools", "0");
        shares.keep(&["onDemandAllocationStrategy", "spotInstancePools", "spotMaxPrice"]);
    });
    group.set("instanceRefresh", (!group.items("instanceRefresh").is_empty()).then(|| json!({})));
    group.block("instanceRefresh.preferences", "instanceRefresh", |refresh| {
        refresh.keep(&["instanceWarmup", "minHealthyPercentage"]);
        // Ignored instances would stay outdated, and so trigger one refresh after another.
        if refresh.peek("scaleInProtectedInstances") != "Ignore" {
            refresh.keep(&["scaleInProtectedInstances"]);
        }
    });
    for tag in group.items("tag") {
        let to = if tag.take_flag("propagateAtLaunch") == Some(true) { "instanceTags" } else { "tags" };
        group.set(to, json!({tag.take_text("key").unwrap_or_default(): tag.take_text("value").unwrap_or_default()}));
    }
    group.fold("autoscaling.Attachment", &["targetGroupArns"], |attachment| {
        attachment.set("targetGroupArns", attachment.take_text("lbTargetGroupArn").map(|arn| [arn]));
    });
}
