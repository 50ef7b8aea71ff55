# What customers reach: their accounts, a public status endpoint, and a cache in front of the shop's pages.
apiVersion: cognito.awscc.windlass.dev/v1alpha1
kind: UserPool
metadata: {name: customers}
spec:
  valuesFrom:
    - {to: lambdaConfig.postConfirmation, from: {kind: Function.lambda, name: orders, field: arn}}
  forProvider:
    region: ap-northeast-2
    usernameAttributes: [email]
    autoVerifiedAttributes: [email]
---
apiVersion: lambda.awscc.windlass.dev/v1alpha1
kind: Permission
metadata: {name: customers}
spec:
  valuesFrom:
    - {to: functionName, from: {kind: Function.lambda, name: orders, field: functionName}}
    - {to: sourceArn, from: {kind: UserPool.cognito, name: customers, field: arn}}
  forProvider: {region: ap-northeast-2, action: "lambda:InvokeFunction", principal: cognito-idp.amazonaws.com}
---
# With a target, API Gateway makes the route, the integration and the stage itself.
apiVersion: apigatewayv2.awscc.windlass.dev/v1alpha1
kind: Api
metadata: {name: shop-status}
spec:
  valuesFrom:
    - {to: target, from: {kind: Function.lambda, name: orders, field: arn}}
    - {to: credentialsArn, from: {kind: Role, name: orders-caller, field: arn}}
  forProvider: {region: ap-northeast-2, protocolType: HTTP, routeKey: GET /status}
---
# CloudFront is global, so its kinds have no region.
apiVersion: cloudfront.awscc.windlass.dev/v1alpha1
kind: Distribution
metadata: {name: shop}
spec:
  forProvider:
    distributionConfig:
      enabled: true
      origins:
        - id: shop
          domainName: origin.example.com # your load balancer's host name
          customOriginConfig: {originProtocolPolicy: https-only}
      defaultCacheBehavior:
        targetOriginId: shop
        viewerProtocolPolicy: redirect-to-https
        cachePolicyId: 658327ea-f89d-4fab-a63d-7e88639e58f6 # AWS's Managed-CachingOptimized
