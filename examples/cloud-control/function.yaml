# The function that stores the orders, and a workflow that calls it too.
apiVersion: logs.awscc.windlass.dev/v1alpha1
kind: LogGroup
metadata: {name: orders}
spec:
  forProvider: {region: ap-northeast-2, logGroupName: /aws/lambda/orders, retentionInDays: 14}
---
apiVersion: iam.aws.windlass.dev/v1beta1
kind: Role
metadata: {name: orders-function}
spec:
  forProvider:
    trust: {services: [lambda.amazonaws.com]}
    arnRefs:
      queue: {kind: Queue, name: orders}
    inlinePolicies:
      - name: orders
        policy: |
          {"Version": "2012-10-17", "Statement": [
            {"Effect": "Allow", "Action": ["sqs:DeleteMessage", "sqs:GetQueueAttributes", "sqs:ReceiveMessage"], "Resource": "$(queue)"},
            {"Effect": "Allow", "Action": "dynamodb:PutItem", "Resource": "arn:aws:dynamodb:ap-northeast-2:*:table/orders"},
            {"Effect": "Allow", "Action": ["logs:CreateLogStream", "logs:PutLogEvents"],
             "Resource": "arn:aws:logs:ap-northeast-2:*:log-group:/aws/lambda/orders:*"}]}
---
apiVersion: lambda.awscc.windlass.dev/v1alpha1
kind: Function
metadata: {name: orders}
spec:
  valuesFrom:
    - {to: environment.variables.TABLE, from: {kind: Table.dynamodb, name: orders, field: tableName}}
    - {to: loggingConfig.logGroup, from: {kind: LogGroup.logs, name: orders, field: logGroupName}}
  forProvider:
    region: ap-northeast-2
    roleRef: {name: orders-function} # a field whose relation AWS publishes has the usual reference too
    runtime: python3.13
    handler: index.handler
    timeout: 5 # at most the queue's visibility timeout
    # AWS never returns the code, so Windlass cannot see a change that is made to it by hand.
    code:
      zipFile: |
        import os
        import boto3

        table = boto3.resource("dynamodb").Table(os.environ["TABLE"])

        def handler(event, context):
            for record in event.get("Records", []):
                table.put_item(Item={"id": record["messageId"], "order": record["body"]})
            # Cognito wants its event back.
            return event if "triggerSource" in event else {"status": "ok"}
---
apiVersion: lambda.awscc.windlass.dev/v1alpha1
kind: EventSourceMapping
metadata: {name: orders}
spec:
  valuesFrom:
    - {to: eventSourceArn, from: {kind: Queue, name: orders, field: arn}}
    - {to: functionName, from: {kind: Function.lambda, name: orders, field: functionName}}
  forProvider: {region: ap-northeast-2, batchSize: 10}
---
apiVersion: iam.aws.windlass.dev/v1beta1
kind: Role
metadata: {name: orders-caller}
spec:
  forProvider:
    trust: {services: [apigateway.amazonaws.com, states.amazonaws.com]}
    inlinePolicies:
      - name: orders
        policy: |
          {"Version": "2012-10-17", "Statement": [
            {"Effect": "Allow", "Action": "lambda:InvokeFunction", "Resource": "arn:aws:lambda:ap-northeast-2:*:function:orders"}]}
---
apiVersion: stepfunctions.awscc.windlass.dev/v1alpha1
kind: StateMachine
metadata: {name: pre-order}
spec:
  dependsOn: [{kind: Function.lambda, name: orders}]
  forProvider:
    region: ap-northeast-2
    roleArnRef: {name: orders-caller}
    definitionString: |
      {"StartAt": "Wait for the release", "States": {
        "Wait for the release": {"Type": "Wait", "TimestampPath": "$.release", "Next": "Store"},
        "Store": {"Type": "Task", "Resource": "arn:aws:states:::lambda:invoke",
                  "Parameters": {"FunctionName": "orders", "Payload.$": "$"}, "End": true}}}
