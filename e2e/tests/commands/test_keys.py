"""Keys in `windlass import` and `windlass convert`."""

from tests.commands.crossplane.converting import convert, fields
from tests.commands.crossplane.written import managed, to
from tests.operator.tenant import EXTERNAL_NAME, REGION


def test_an_import_leaves_out_the_keys_of_aws_and_those_that_are_being_deleted(tenant, person):
    kms = tenant.account.client("kms")
    kms.describe_key(KeyId="alias/aws/s3")
    kms.schedule_key_deletion(KeyId=kms.create_key()["KeyMetadata"]["KeyId"])
    signing = {"KeySpec": "ECC_NIST_P256", "KeyUsage": "SIGN_VERIFY"}
    key = kms.create_key(**signing)["KeyMetadata"]["KeyId"]
    kms.create_alias(AliasName="alias/releases", TargetKeyId=key)

    place = ("-n", tenant.namespace, "--provider-config", tenant.config.name)
    [found], _ = person.manifests("import", "key", *place)
    assert person.manifests("import", "key", "alias/releases", *place)[0] == [found]
    metadata, spec = found["metadata"], found["spec"]["forProvider"]
    assert (metadata["name"], metadata["annotations"][EXTERNAL_NAME]) == ("releases", key)
    assert "kms:*" in spec.pop("policy")
    assert spec == {
        "region": REGION,
        "aliases": ["alias/releases"],
        "keySpec": "ECC_NIST_P256",
        "keyUsage": "SIGN_VERIFY",
    }


def test_a_key_takes_in_its_aliases_and_its_users_refer_to_it(offline):
    default = {"applyServerSideEncryptionByDefault": {"sseAlgorithm": "aws:kms"}}
    default["applyServerSideEncryptionByDefault"]["kmsMasterKeyIdRef"] = to("main")
    settings = {"enableKeyRotation": True, "deletionWindowInDays": 7, "multiRegion": True}
    objects, _ = convert(
        offline,
        [
            managed("kms.Key", "main", **settings),
            managed("kms.Alias", "shop", targetKeyIdRef=to("main")),
            managed("kms.ReplicaKey", "copy", primaryKeyArnRef=to("main"), region="eu-west-1"),
            managed("kms.Key", "rsa", customerMasterKeySpec="RSA_2048"),
            managed("sqs.Queue", "jobs", name="jobs", kmsMasterKeyIdRef=to("main")),
            managed("s3.Bucket", "site"),
            managed(
                "s3.BucketServerSideEncryptionConfiguration",
                "site",
                bucketRef=to("site"),
                rule=[default],
            ),
        ],
    )
    assert fields(objects, "Key", "main") == {
        "region": REGION,
        "aliases": ["alias/shop"],
        "enableRotation": True,
        "deletionWindowDays": 7,
        "multiRegion": True,
    }
    assert fields(objects, "Key", "copy")["primaryKeyArnRef"] == to("main")
    assert fields(objects, "Key", "rsa")["keyUsage"] == "ENCRYPT_DECRYPT"
    assert fields(objects, "Queue", "jobs")["kmsMasterKeyIdRef"] == to("main")
    assert fields(objects, "Bucket", "site")["encryption"]["kmsKeyIdRef"] == to("main")
