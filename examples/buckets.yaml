# A bucket with only tags costs one call to check for drift.
apiVersion: s3.aws.windlass.dev/v1beta1
kind: Bucket
metadata:
  name: team-assets
spec:
  forProvider:
    region: ap-northeast-2
    tags: {s3_tag1: test1, S3_tag2: test2}
---
# A private static site, kept when its object is deleted. docs/bucket.md lists the other settings.
apiVersion: s3.aws.windlass.dev/v1beta1
kind: Bucket
metadata:
  name: site
  annotations:
    crossplane.io/external-name: site.example.com # default: metadata.name
spec:
  providerConfigRef: {name: default}
  deletionPolicy: Orphan # Delete (default) | Orphan
  adoptionPolicy: Never # Never (default) | IfUnowned
  managementPolicies: ["*"] # [Observe] only watches and reports
  writeConnectionSecretToRef: {name: site-bucket} # id, arn, region, endpoint
  forProvider:
    region: ap-northeast-2
    forceDestroy: false
    objectLockEnabled: false
    versioning: Enabled # Enabled | Suspended
    encryption: {sseAlgorithm: AES256} # or "aws:kms", with kmsKeyId and bucketKeyEnabled
    publicAccessBlock: {blockPublicAcls: true, ignorePublicAcls: true, blockPublicPolicy: true, restrictPublicBuckets: true}
    objectOwnership: BucketOwnerEnforced
    policy: | # JSON text; "" means no policy. $(self) is this bucket's ARN.
      {"Version": "2012-10-17", "Statement": [{"Effect": "Deny", "Principal": "*", "Action": "s3:*",
        "Resource": ["$(self)", "$(self)/*"], "Condition": {"Bool": {"aws:SecureTransport": "false"}}}]}
    lifecycleRules:
      - id: age-out
        filter: {prefix: previews/}
        transitions: [{days: 30, storageClass: STANDARD_IA}]
        expiration: {days: 365}
        noncurrentVersionExpiration: {noncurrentDays: 30}
        abortIncompleteMultipartUpload: {daysAfterInitiation: 7}
    corsRules:
      - {allowedOrigins: ["https://example.com"], allowedMethods: [GET], maxAgeSeconds: 600}
    website: {indexDocument: index.html, errorDocument: 404.html}
