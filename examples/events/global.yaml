# IAM and Route 53 report to us-east-1 alone. The trail must include global service events.
apiVersion: sqs.aws.windlass.dev/v1beta1
kind: Queue
metadata: {name: windlass-global-events}
spec:
  forProvider:
    region: us-east-1
    messageRetentionSeconds: 300 # a poll finds what an older event would tell
    sqsManagedSseEnabled: true
    forceDestroy: true
    arnRefs:
      calls: {kind: Rule, name: windlass-global-calls}
    policy: |
      {"Version": "2012-10-17", "Statement": [
        {"Effect": "Allow", "Principal": {"Service": "events.amazonaws.com"}, "Action": "sqs:SendMessage", "Resource": "$(self)",
         "Condition": {"ArnEquals": {"aws:SourceArn": "$(calls)"}}}]}
---
apiVersion: events.aws.windlass.dev/v1beta1
kind: Rule
metadata: {name: windlass-global-calls}
spec:
  forProvider:
    region: us-east-1
    description: Tells Windlass of calls that may have changed its roles, users, policies, zones and records
    eventPattern: |
      {"detail-type": ["AWS API Call via CloudTrail"], "detail": {"errorCode": [{"exists": false}], "$or": [
        {"eventSource": ["iam.amazonaws.com"],
         "eventName": [{"suffix": "Role"}, {"suffix": "RolePolicy"}, {"suffix": "RolePermissionsBoundary"}, "UpdateRoleDescription",
           {"suffix": "PolicyVersion"}, "TagPolicy", "UntagPolicy", "DeletePolicy", {"suffix": "InstanceProfile"},
           {"suffix": "OpenIDConnectProvider"}, "UpdateOpenIDConnectProviderThumbprint",
           {"suffix": "User"}, {"suffix": "UserPolicy"}, {"suffix": "UserPermissionsBoundary"}, {"suffix": "Group"}, {"suffix": "GroupPolicy"}]},
        {"eventSource": ["cloudcontrolapi.amazonaws.com"], "eventName": ["UpdateResource", "DeleteResource"]},
        {"eventSource": ["route53.amazonaws.com"],
         "eventName": ["ChangeResourceRecordSets", "ChangeTagsForResource", {"suffix": "HostedZone"}, "UpdateHostedZoneComment"]}]}}
    targets: [{id: windlass, arnRef: {name: windlass-global-events}}]
