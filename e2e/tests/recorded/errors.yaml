# What the tests do about each row of errors.tsv.
#
# An entry of `provoked` makes the stand-in refuse a call, and names the row that it must match:
#   step    The row's step. `row` counts from 0 among the rows of the service that have that step.
#   call    The operation that fails, and `with` its parameters.
#   given   Calls to the same service that come first.
#   region  Where the failing call goes, if not to the tests' usual region.
# `$name` is a fresh name and `$account` the account's id. For S3, `Bucket` defaults to a new bucket named `$name`.
provoked:
  - step: bucket-lifecycle
    call: s3:GetBucketLifecycleConfiguration
    with: {Bucket: $name-absent}
  - {step: head_bucket_not_exist, call: "s3:HeadBucket", with: {Bucket: $name-absent}}
  - {step: get-bucket-default-policy, call: "s3:GetBucketPolicy"}
  - {step: get-bucket-tags-empty, call: "s3:GetBucketTagging"}
  - {step: get-no-such-website-config, call: "s3:GetBucketWebsite"}
  - {step: get-bucket-lifecycle-exc-1, call: "s3:GetBucketLifecycleConfiguration"}
  - {step: get-cors-deleted, call: "s3:GetBucketCors"}
  - {step: get-lock-config-no-enabled, call: "s3:GetObjectLockConfiguration"}
  - {step: expected_error_no_replication_set, call: "s3:GetBucketReplication"}
  - step: get-ownership-after-delete
    given: [DeleteBucketOwnershipControls: {}]
    call: s3:GetBucketOwnershipControls
  - step: get-public-access-block-after-delete
    given: [DeletePublicAccessBlock: {}]
    call: s3:GetPublicAccessBlock
  - step: delete-bucket-policy-with-expected-bucket-owner-error
    call: s3:DeleteBucketPolicy
    with: {ExpectedBucketOwner: "000000000002"}
  - {step: put-bucket-policy-empty-json, call: "s3:PutBucketPolicy", with: {Policy: "{}"}}
  - {step: put-bucket-policy-randomstring, call: "s3:PutBucketPolicy", with: {Policy: words}}

  - step: create-bucket-us-east-2
    call: s3:CreateBucket
    with: {CreateBucketConfiguration: {LocationConstraint: &here ap-northeast-2}}
  - {step: uppercase-bucket, call: "s3:CreateBucket", with: {Bucket: Capitals}}
  - {step: create-bucket-constraint-us-east-2-with-None, call: "s3:CreateBucket", with: {Bucket: $name-2}}
  - step: create-bucket-us-east-2-constraint-to-us-west-1
    call: s3:CreateBucket
    region: us-east-2
    with: {Bucket: $name-2, CreateBucketConfiguration: {LocationConstraint: us-west-1}}
  - step: tags-key-aws-bad-key
    call: s3:CreateBucket
    with: {Bucket: $name-2, CreateBucketConfiguration: {LocationConstraint: *here, Tags: [{Key: "a,b", Value: c}]}}
  - step: tags-key-aws-bad-value
    call: s3:CreateBucket
    with: {Bucket: $name-2, CreateBucketConfiguration: {LocationConstraint: *here, Tags: [{Key: a, Value: "b,c"}]}}
  - step: tags-key-aws-prefix
    call: s3:CreateBucket
    with: {Bucket: $name-2, CreateBucketConfiguration: {LocationConstraint: *here, Tags: [&reserved {Key: "aws:a", Value: b}]}}
  - {step: put-bucket-tags-aws-prefixed, call: "s3:PutBucketTagging", with: {Tagging: {TagSet: [*reserved]}}}
  - step: put-bucket-tags-duplicate-keys
    call: s3:PutBucketTagging
    with: {Tagging: {TagSet: &twice [{Key: a, Value: b}, {Key: a, Value: c}]}}

  - step: delete-with-obj
    given: [&object {PutObject: {Key: a}}]
    call: s3:DeleteBucket
  - step: delete-with-obj-and-delete-marker
    given: [&versioned {PutBucketVersioning: {VersioningConfiguration: {Status: Enabled}}}, *object, DeleteObject: {Key: a}]
    call: s3:DeleteBucket
  - step: delete-object-locked
    given:
      - *versioned
      - &locked {PutObjectLockConfiguration: {ObjectLockConfiguration: {ObjectLockEnabled: Enabled}}}
      - PutObject: {Key: a, ObjectLockLegalHoldStatus: "ON"}
    call: s3:DeleteObject
    with: {Key: a, VersionId: $VersionId}

  - {step: put-versioning-empty, call: "s3:PutBucketVersioning", with: {VersioningConfiguration: {}}}
  - step: disable-versioning-on-locked-bucket
    given: [*versioned, *locked]
    call: s3:PutBucketVersioning
    with: {VersioningConfiguration: {Status: Suspended}}
  - step: put-object-lock-existing-bucket-no-versioning
    call: s3:PutObjectLockConfiguration
    with: {ObjectLockConfiguration: {ObjectLockEnabled: Enabled}}
  - step: expected_error_versioning_not_enabled
    call: s3:PutBucketReplication
    with: &replication
      ReplicationConfiguration:
        Role: arn:aws:iam::$account:role/copy
        Rules: [{Status: Enabled, Prefix: "", Destination: {Bucket: "arn:aws:s3:::$name-absent"}}]
  - {step: expected_error_dest_does_not_exist, given: [*versioned], call: "s3:PutBucketReplication", with: *replication}
  - step: put-bucket-encryption-kms-with-aes
    call: s3:PutBucketEncryption
    with:
      ServerSideEncryptionConfiguration:
        Rules: [ApplyServerSideEncryptionByDefault: {SSEAlgorithm: AES256, KMSMasterKeyID: alias/a}]

  - step: duplicate-tag-keys
    call: s3:PutBucketLifecycleConfiguration
    with: {LifecycleConfiguration: {Rules: [{Status: Enabled, Filter: {And: {Tags: *twice}}, Expiration: {Days: 1}}]}}
  - step: wrong-data-no-midnight
    call: s3:PutBucketLifecycleConfiguration
    with: {LifecycleConfiguration: {Rules: [{Status: Enabled, Filter: {}, Expiration: {Date: "2040-01-01T12:00:00Z"}}]}}
  - step: put-bucket-logging-non-existent-bucket
    call: s3:PutBucketLogging
    with: {BucketLoggingStatus: {LoggingEnabled: {TargetBucket: $name-absent, TargetPrefix: ""}}}
  - step: put-bucket-logging-cross-us-east-1
    region: us-east-1
    given: [CreateBucket: {Bucket: $name-2}]
    call: s3:PutBucketLogging
    with: {Bucket: $name-2, BucketLoggingStatus: {LoggingEnabled: {TargetBucket: $name, TargetPrefix: ""}}}
  - step: put-cors-exc
    call: s3:PutBucketCors
    with: {CORSConfiguration: {CORSRules: [{AllowedOrigins: ["*"], AllowedMethods: [MYMETHOD]}]}}

  - step: invalid_not_skip
    call: s3:PutBucketNotificationConfiguration
    with: {NotificationConfiguration: {QueueConfigurations: [{QueueArn: words, Events: &events ["s3:ObjectCreated:*"]}]}}
  # The recording is about a missing Lambda function. The sandbox has none, so a queue takes its place.
  - step: lambda-does-not-exist
    call: s3:PutBucketNotificationConfiguration
    with: {NotificationConfiguration: {QueueConfigurations: [{QueueArn: &queue "arn:aws:sqs:ap-northeast-2:$account:absent", Events: *events}]}}
  - step: invalid_filter_name
    call: s3:PutBucketNotificationConfiguration
    with:
      SkipDestinationValidation: true
      NotificationConfiguration:
        QueueConfigurations: [{QueueArn: *queue, Events: *events, Filter: {Key: {FilterRules: [{Name: middle, Value: a}]}}}]

  - step: invalid-website-conf-0
    call: s3:PutBucketWebsite
    with: {WebsiteConfiguration: {IndexDocument: {Suffix: a/b}}}
  - step: invalid-website-conf-2
    call: s3:PutBucketWebsite
    with: {WebsiteConfiguration: {IndexDocument: &index {Suffix: a}, RedirectAllRequestsTo: {HostName: example.com}}}
  - step: invalid-website-conf-3
    call: s3:PutBucketWebsite
    with: {WebsiteConfiguration: {ErrorDocument: {Key: a}}}
  - step: invalid-website-conf-5
    call: s3:PutBucketWebsite
    with: {WebsiteConfiguration: {IndexDocument: *index, RoutingRules: [Redirect: {ReplaceKeyWith: a, ReplaceKeyPrefixWith: b}]}}
  - step: invalid-website-conf-6
    call: s3:PutBucketWebsite
    with: {WebsiteConfiguration: {IndexDocument: *index, RoutingRules: [{Condition: {}, Redirect: {ReplaceKeyWith: a}}]}}

  - {step: describe-not-existing-rule-error, call: "events:DescribeRule", with: {Name: $name}}
  - {step: non-existent-bus-error, call: "events:ListRules", with: {EventBusName: $name}}
  - step: list_tags_for_deleted_rule_error
    row: 1
    call: events:ListTagsForResource
    with: {ResourceARN: "arn:aws:events:ap-northeast-2:$account:rule/orders/$name"}
  - step: list_tags_for_not_existing_resource_error
    row: 1
    call: events:ListTagsForResource
    with: {ResourceARN: "arn:aws:events:ap-northeast-2:$account:rule/$name"}
  - {step: invalid-pattern, call: "events:PutRule", with: {Name: $name, EventPattern: '["not", "a", "dict", "but valid json"]'}}
  - {step: invalid-put-rule, call: "events:PutRule", with: {Name: $name, ScheduleExpression: cron(* *)}}
  - step: put-rule-with-custom-event-bus-error
    given: [CreateEventBus: {Name: $name}]
    call: events:PutRule
    with: {Name: $name, EventBusName: $name, ScheduleExpression: rate(1 day)}
  - step: delete-rule-with-targets-error
    given: [&rule {PutRule: {Name: $name, ScheduleExpression: rate(1 day)}}, PutTargets: {Rule: $name, Targets: [&target {Id: a, Arn: *queue}]}]
    call: events:DeleteRule
    with: {Name: $name}
  - step: put-targets-client-error
    given: [*rule]
    call: events:PutTargets
    with:
      Rule: $name
      Targets: [*target, {<<: *target, Id: b}, {<<: *target, Id: c}, {<<: *target, Id: d}, {<<: *target, Id: e}, {<<: *target, Id: f}]
  - step: duplicated-input-operations-error
    given: [*rule]
    call: events:PutTargets
    with: {Rule: $name, Targets: [{<<: *target, InputPath: $$.a, InputTransformer: {InputTemplate: "{}"}}]}

  - {step: invalid-json, call: "iam:CreateRole", with: {RoleName: $name, AssumeRolePolicyDocument: "{"}}
  - step: delete-non-existent-policy-exc
    call: iam:DeletePolicy
    with: {PolicyArn: "arn:aws:iam::$account:policy/non-existent-policy"}
  - step: existing_policy_name_provided
    given:
      - &role
        CreateRole:
          RoleName: $name
          AssumeRolePolicyDocument: '{"Statement": [{"Effect": "Allow", "Principal": {"Service": "ec2.amazonaws.com"}, "Action": "sts:AssumeRole"}]}'
    call: iam:AttachRolePolicy
    with: {RoleName: $name, PolicyArn: a-name-in-place-of-an-arn}
  - step: valid_arn_not_existent
    given: [*role]
    call: iam:AttachRolePolicy
    with: {RoleName: $name, PolicyArn: "arn:aws:iam::$account:policy/absent123"}

  - step: failure-response
    call: route53:CreateHostedZone
    with: {Name: example.com, CallerReference: $name, VPC: {VPCId: vpc-0123, VPCRegion: *here}}
  - {step: no-such-hosted-zone-error, call: "route53:DeleteHostedZone", with: {Id: Zasdf1234}}

  - {step: queue-does-not-exist, call: "sqs:GetQueueUrl", with: {QueueName: $name}}
  - step: create_queue_01
    given: [&plain {CreateQueue: {QueueName: $name}}]
    call: sqs:CreateQueue
    with: {QueueName: $name, Attributes: {DelaySeconds: "1"}}
  - step: queue-already-exists
    given: [&fifo {CreateQueue: {QueueName: $name.fifo, Attributes: {FifoQueue: "true"}}}]
    call: sqs:CreateQueue
    with: {QueueName: $name.fifo, Attributes: {FifoQueue: "true", ContentBasedDeduplication: "true"}}
  - step: invalid-attribute-content-based-deduplication
    call: sqs:CreateQueue
    with: {QueueName: $name, Attributes: {ContentBasedDeduplication: "false"}}
  - step: invalid-attribute-deduplication-scope
    call: sqs:CreateQueue
    with: {QueueName: $name, Attributes: {DeduplicationScope: queue}}
  - step: invalid-attribute-throughput-limit
    call: sqs:CreateQueue
    with: {QueueName: $name, Attributes: {FifoThroughputLimit: perQueue}}
  - {step: invalid-attribute-fifo-queue, call: "sqs:CreateQueue", with: {QueueName: $name, Attributes: {FifoQueue: "false"}}}
  - step: invalid-attr-name-2
    given: [*fifo]
    call: sqs:SetQueueAttributes
    with: {QueueUrl: $QueueUrl, Attributes: {FifoQueue: "false"}}
  - {step: recieve_message_error_too_large, given: [*plain], call: "sqs:ReceiveMessage", with: {QueueUrl: $QueueUrl, WaitTimeSeconds: 21}}
  - {step: recieve_message_error_too_small, given: [*plain], call: "sqs:ReceiveMessage", with: {QueueUrl: $QueueUrl, WaitTimeSeconds: -1}}

# Each pattern is matched against the start of `<service> <case> <step>`. A row that is provoked above is never left out.
  - step: create_nonexistingtype
    call: cloudcontrol:CreateResource
    with: {TypeName: "AWS::LocalStack::DoesNotExist", DesiredState: "{}"}
  - step: list_typenotfound_exc
    call: cloudcontrol:ListResources
    with: {TypeName: "AWS::DoesNot::Exist"}
  - step: create_extra_property_exc
    call: cloudcontrol:CreateResource
    with: {TypeName: "AWS::S3::Bucket", DesiredState: '{"BucketName": "$name", "BucketSomething": "a"}'}
  - step: create_invalid_state_exc_invalid_field
    call: cloudcontrol:CreateResource
    with: {TypeName: "AWS::S3::Bucket", DesiredState: '{"DOESNOTEXIST": "a"}'}
  - step: create_invalid_state_exc_invalid_type
    call: cloudcontrol:CreateResource
    with: {TypeName: "AWS::S3::Bucket", DesiredState: '{"BucketName": true}'}
  - step: update_createonlyproperty_exc
    given: [CreateResource: {TypeName: "AWS::S3::Bucket", DesiredState: '{"BucketName": "$name"}'}]
    call: cloudcontrol:UpdateResource
    with:
      TypeName: AWS::S3::Bucket
      Identifier: $name
      PatchDocument: '[{"op": "replace", "path": "/BucketName", "value": "other"}]'
left out:
  - reason: It is about cancelling a request, which Windlass never does
    rows: [cloudcontrol .*cancel]
  - reason: Only part of its message can be compared, which a test of its own does
    rows: ["cloudcontrol .*(res_not_found_exc|create_response_duplicate_exc)"]
  - reason: It is about a resource or a setting that Windlass does not manage
    rows:
      - ec2 .*(flow_logs|volume)
      - events .*(api_destination|archive|connection|replay|permission)
      - events \S*(event_bus|event_buses_same_name) (?!put-rule)
      - events tests_tag_list_untag_not_existing_resource
      - iam .*(service_specific_credential|service_credential|server_certificate|service_role)
      - iam test_(id_match_user|user_match_id|invalid_update_parameters)
      - s3 .*(acceleration|metrics_configuration|bucket_acl|inventory)
      - sqs test_sqs_permission_lifecycle
  - reason: It is about reading or writing an S3 object, which Windlass never does
    rows:
      - s3 .*(multipart|upload_part|copy_object|get_object_(part|range|precond)|put_object|post_object|post_request|presigned)
      - s3 .*(checksum|content_md5|sse_c|sse_validate|legal_hold|object_retention|lock_mode|lock_delete_markers)
      - s3 .*(cors_http_options|object_tagging|put-object-|response_overrides|delete_object_versioned get-)
  - reason: It is about sending, moving or purging messages or events, which Windlass never does
    rows:
      - events test_(put_event_with|put_events_exceed|array_event_payload)
      - sqs test_(send_(batch|empty|message|oversized)|posting|message_dedup|fifo_queue_send|change_message|successive_purge)
      - sqs test_(cancel_with|destination_needs|source_needs|start_multiple_move)
  - reason: It needs a parameter that Windlass fills in by itself, or never sends
    rows:
      - events test_put_events_with_input_transformer_missing_keys
      - s3 .*(aws_global|location_constraint|invalid-bucket-owner|list_buckets_region|encoding_type_validation)
      - s3 test_(bucket_ownership_controls_exc|delete_object |delete_object_with_no_locking|list_objects_v|s3_transition_default)
      - s3 test_create_bucket_with_tags_exc tags-key-aws-duplicated-key
      - sqs test_(delete_message_batch_invalid_msg_id|send_receive_max_number|fifo_delete_after_visibility)
      - sqs test_non_existent_queue queue-does-not-exist-query
  - reason: Windlass refuses that input before any call
    rows:
      - events test_(invalid_json_event_pattern|put_target_id_validation)
      - s3 test_validate_website_configuration invalid-website-conf-4
