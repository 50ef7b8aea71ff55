tests:
- healthStatus:
    status: Progressing
    message: Waiting for Windlass to see this spec
  inputPath: testdata/progressing_new.yaml
- healthStatus:
    status: Progressing
    message: 'spec.dependsOn: Bucket logs does not exist in namespace example. Create it, or correct the reference'
  inputPath: testdata/progressing_waiting.yaml
- healthStatus:
    status: Progressing
    message: Waiting for Windlass to see this spec
  inputPath: testdata/progressing_edited.yaml
- healthStatus:
    status: Healthy
    message: ''
  inputPath: testdata/healthy.yaml
- healthStatus:
    status: Healthy
    message: ''
  inputPath: testdata/healthy_drifted.yaml
- healthStatus:
    status: Degraded
    message: 'tags.team: s3:PutBucketTagging was denied (AccessDenied: User: arn:aws:iam::123456789012:user/sandbox is not authorized to perform: s3:PutBucketTagging on resource: example because no identity-based policy allows the s3:PutBucketTagging action). Allow it for the ProviderConfig''s identity'
  inputPath: testdata/degraded.yaml
- healthStatus:
    status: Suspended
    message: paused, deletion included. To resume, remove the annotation crossplane.io/paused or fill spec.managementPolicies
  inputPath: testdata/suspended.yaml
- healthStatus:
    status: Healthy
    message: ''
  inputPath: testdata/providerconfig_healthy.yaml
- healthStatus:
    status: Degraded
    message: 'key creds of Secret example/aws is not an AWS credentials file: it is one unbroken word, so perhaps a bare key, or base64 applied twice. It needs the lines [default], aws_access_key_id = ... and aws_secret_access_key = ...'
  inputPath: testdata/providerconfig_degraded.yaml
