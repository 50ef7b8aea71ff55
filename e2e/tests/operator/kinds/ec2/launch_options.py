"""Each launch template setting that is managed only once it is declared, and EC2's form of it.

Some of them exclude each other, so there are two sets.
"""

PLACE = "ap-northeast-2:111122223333"
LICENSE = f"arn:aws:license-manager:{PLACE}:license-configuration:lic-0a"
RESERVATIONS = f"arn:aws:resource-groups:{PLACE}:group/reservations"
HOSTS = f"arn:aws:resource-groups:{PLACE}:group/hosts"

ON_A_HOST = {
    "capacityReservationResourceGroupArn": RESERVATIONS,
    "capacityReservationPreference": "capacity-reservations-only",
    "placement": {
        "availabilityZone": "ap-northeast-2a",
        "tenancy": "host",
        "affinity": "host",
        "hostId": "h-0a",
        "hostResourceGroupArn": HOSTS,
        "groupId": "pg-0a",
        "partitionNumber": 2,
    },
    "cpuOptions": {
        "coreCount": 4,
        "threadsPerCore": 1,
        "amdSevSnp": "enabled",
        "nestedVirtualization": "disabled",
    },
    "nitroEnclaves": True,
    "licenseConfigurationArns": [LICENSE],
    "autoRecovery": "disabled",
    "privateDnsNameOptions": {
        "hostnameType": "resource-name",
        "enableResourceNameDnsARecord": False,
        "enableResourceNameDnsAaaaRecord": True,
    },
    "bandwidthWeighting": "vpc-1",
    "disableApiTermination": True,
    "disableApiStop": False,
    "metadataOptions": {"httpProtocolIpv6": "enabled"},
    "blockDeviceMappings": [{"deviceName": "/dev/xvda", "ebs": {"volumeInitializationRate": 200}}],
    "networkInterfaces": [
        {
            "deviceIndex": 0,
            "description": "pods",
            "secondaryPrivateIpAddressCount": 1,
            "ipv4PrefixCount": 2,
            "ipv6AddressCount": 3,
            "ipv6PrefixCount": 4,
            "primaryIpv6": True,
            "enaExpress": True,
            "enaExpressUdp": False,
            "enaQueueCount": 8,
            "connectionTracking": {
                "tcpEstablishedTimeout": 600,
                "udpStreamTimeout": 120,
                "udpTimeout": 40,
            },
        }
    ],
}
PRIMARY = {
    "DeviceIndex": 0,
    "NetworkCardIndex": 0,
    "InterfaceType": "interface",
    "DeleteOnTermination": True,
}
STORED_ON_A_HOST = {
    "InstanceType": "m5.large",
    "CapacityReservationSpecification": {
        "CapacityReservationPreference": "capacity-reservations-only",
        "CapacityReservationTarget": {"CapacityReservationResourceGroupArn": RESERVATIONS},
    },
    "Placement": {
        "AvailabilityZone": "ap-northeast-2a",
        "Tenancy": "host",
        "Affinity": "host",
        "HostId": "h-0a",
        "HostResourceGroupArn": HOSTS,
        "GroupId": "pg-0a",
        "PartitionNumber": 2,
    },
    "CpuOptions": {
        "CoreCount": 4,
        "ThreadsPerCore": 1,
        "AmdSevSnp": "enabled",
        "NestedVirtualization": "disabled",
    },
    "EnclaveOptions": {"Enabled": True},
    "LicenseSpecifications": [{"LicenseConfigurationArn": LICENSE}],
    "MaintenanceOptions": {"AutoRecovery": "disabled"},
    "PrivateDnsNameOptions": {
        "HostnameType": "resource-name",
        "EnableResourceNameDnsARecord": False,
        "EnableResourceNameDnsAAAARecord": True,
    },
    "NetworkPerformanceOptions": {"BandwidthWeighting": "vpc-1"},
    "DisableApiTermination": True,
    "DisableApiStop": False,
    "MetadataOptions": {"HttpProtocolIpv6": "enabled"},
    "BlockDeviceMappings": [{"DeviceName": "/dev/xvda", "Ebs": {"VolumeInitializationRate": 200}}],
    "NetworkInterfaces": [
        PRIMARY
        | {
            "Description": "pods",
            "SecondaryPrivateIpAddressCount": 1,
            "Ipv4PrefixCount": 2,
            "Ipv6AddressCount": 3,
            "Ipv6PrefixCount": 4,
            "PrimaryIpv6": True,
            "EnaSrdSpecification": {
                "EnaSrdEnabled": True,
                "EnaSrdUdpSpecification": {"EnaSrdUdpEnabled": False},
            },
            "EnaQueueCount": 8,
            "ConnectionTrackingSpecification": {
                "TcpEstablishedTimeout": 600,
                "UdpStreamTimeout": 120,
                "UdpTimeout": 40,
            },
        }
    ],
}

# These are spelt as EC2 spells them, apart from the first letter.
_ATTRIBUTES = {
    "cpuManufacturers": ["intel", "amd"],
    "instanceGenerations": ["current"],
    "excludedInstanceTypes": ["m4.*"],
    "bareMetal": "excluded",
    "burstablePerformance": "included",
    "localStorage": "required",
    "localStorageTypes": ["ssd"],
    "acceleratorTypes": ["gpu"],
    "acceleratorManufacturers": ["nvidia"],
    "acceleratorNames": ["t4"],
    "requireHibernateSupport": True,
    "requireEncryptionInTransit": False,
    "onDemandMaxPricePercentageOverLowestPrice": 30,
    "spotMaxPricePercentageOverLowestPrice": 50,
}
_RANGES = {
    ("vcpuCount", "VCpuCount"): (2, 8),
    ("memoryMib", "MemoryMiB"): (4096, 65536),
    ("memoryGibPerVcpu", "MemoryGiBPerVCpu"): (1.5, 4),
    ("totalLocalStorageGb", "TotalLocalStorageGB"): (100, 900.5),
    ("baselineEbsBandwidthMbps", "BaselineEbsBandwidthMbps"): (500, 9000),
    ("networkBandwidthGbps", "NetworkBandwidthGbps"): (0.5, 25),
    ("networkInterfaceCount", "NetworkInterfaceCount"): (3, 15),
    ("acceleratorCount", "AcceleratorCount"): (1, 4),
    ("acceleratorTotalMemoryMib", "AcceleratorTotalMemoryMiB"): (8192, 98304),
}


def capitalised(fields):
    return {key[0].upper() + key[1:]: value for key, value in fields.items()}


_TERMS = {
    "maxPrice": "0.05",
    "spotInstanceType": "persistent",
    "instanceInterruptionBehavior": "hibernate",
}
SPOT = {
    "instanceType": None,
    "instanceMarketOptions": {"marketType": "spot", "spotOptions": _TERMS},
    "instanceRequirements": _ATTRIBUTES
    | {ours: {"min": least, "max": most} for (ours, _), (least, most) in _RANGES.items()},
    "cpuCredits": "standard",
    "hibernation": True,
    "instanceInitiatedShutdownBehavior": "stop",
    "networkInterfaces": [{"deviceIndex": 0}],
    "blockDeviceMappings": [{"deviceName": "/dev/xvda", "ebs": {"volumeSize": 50}}],
}
STORED_SPOT = {
    "InstanceMarketOptions": {"MarketType": "spot", "SpotOptions": capitalised(_TERMS)},
    "InstanceRequirements": capitalised(_ATTRIBUTES)
    | {theirs: {"Min": least, "Max": most} for (_, theirs), (least, most) in _RANGES.items()},
    "CreditSpecification": {"CpuCredits": "standard"},
    "HibernationOptions": {"Configured": True},
    "InstanceInitiatedShutdownBehavior": "stop",
    "NetworkInterfaces": [PRIMARY],
    "BlockDeviceMappings": [{"DeviceName": "/dev/xvda", "Ebs": {"VolumeSize": 50}}],
}
