# Turns on the types of this folder. Windlass installs their CRDs, so apply this file first.
apiVersion: pkg.windlass.dev/v1beta1
kind: Provider
metadata: {name: shop}
spec:
  types:
    - AWS::ApiGatewayV2::Api
    - AWS::CloudFront::Distribution
    - AWS::CloudWatch::Alarm
    - AWS::Cognito::UserPool
    - AWS::DynamoDB::Table
    - AWS::EC2::VPCEndpoint
    - AWS::ECR::Repository
    - AWS::ECS::Cluster
    - AWS::ECS::Service
    - AWS::ECS::TaskDefinition
    - AWS::EFS::FileSystem
    - AWS::IAM::User
    - AWS::Lambda::EventSourceMapping
    - AWS::Lambda::Function
    - AWS::Lambda::Permission
    - AWS::Logs::LogGroup
    - AWS::SNS::Subscription
    - AWS::SNS::Topic
    - AWS::SSM::Parameter
    - AWS::StepFunctions::StateMachine
