# The shop publishes each order to a topic. A queue holds it until a function has stored it in a table.
apiVersion: dynamodb.awscc.windlass.dev/v1alpha1
kind: Table
metadata: {name: orders} # also the name in AWS, because tableName is not set
spec:
  forProvider:
    region: ap-northeast-2
    billingMode: PAY_PER_REQUEST
    attributeDefinitions: [{attributeName: id, attributeType: S}]
    keySchema: [{attributeName: id, keyType: HASH}]
    tags: {team: shop}
---
apiVersion: sns.awscc.windlass.dev/v1alpha1
kind: Topic
metadata: {name: orders}
spec: {forProvider: {region: ap-northeast-2}}
---
# Queue is a hand-written kind. Its policy lets this account's topic deliver to it.
apiVersion: sqs.aws.windlass.dev/v1beta1
kind: Queue
metadata: {name: orders}
spec:
  forProvider:
    region: ap-northeast-2
    policy: |
      {"Version": "2012-10-17", "Statement": [
        {"Effect": "Allow", "Principal": {"Service": "sns.amazonaws.com"}, "Action": "sqs:SendMessage", "Resource": "$(self)",
         "Condition": {"ArnLike": {"aws:SourceArn": "arn:aws:sns:ap-northeast-2:*:orders"},
                       "StringEquals": {"aws:SourceAccount": "${aws:ResourceAccount}"}}}]}
---
apiVersion: sns.awscc.windlass.dev/v1alpha1
kind: Subscription
metadata: {name: orders}
spec:
  # Each entry fills one field from another object's status. The subscription waits until both are Ready.
  valuesFrom:
    - {to: topicArn, from: {kind: Topic.sns, name: orders, field: topicArn}}
    - {to: endpoint, from: {kind: Queue, name: orders, field: arn}}
  forProvider: {region: ap-northeast-2, protocol: sqs}
---
# Tells the shop's other programs where the orders are.
apiVersion: ssm.awscc.windlass.dev/v1alpha1
kind: Parameter
metadata: {name: orders-table}
spec:
  valuesFrom:
    - {to: value, from: {kind: Table.dynamodb, name: orders, field: tableName}}
  forProvider: {region: ap-northeast-2, name: /shop/orders-table, type: String}
---
apiVersion: sns.awscc.windlass.dev/v1alpha1
kind: Topic
metadata: {name: shop-alerts}
spec: {forProvider: {region: ap-northeast-2}}
---
apiVersion: cloudwatch.awscc.windlass.dev/v1alpha1
kind: Alarm
metadata: {name: orders-waiting}
spec:
  valuesFrom:
    - {to: "alarmActions[0]", from: {kind: Topic.sns, name: shop-alerts, field: topicArn}}
  forProvider:
    region: ap-northeast-2
    alarmDescription: An order has waited for more than five minutes
    namespace: AWS/SQS
    metricName: ApproximateAgeOfOldestMessage
    dimensions: [{name: QueueName, value: orders}]
    statistic: Maximum
    period: 60
    evaluationPeriods: 3
    comparisonOperator: GreaterThanThreshold
    threshold: 300
    treatMissingData: notBreaching
