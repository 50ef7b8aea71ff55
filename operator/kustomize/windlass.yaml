# Written by ./dev generate, from the chart's defaults.
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: windlass
  namespace: "windlass-system"
  labels:
    app.kubernetes.io/name: windlass
    app.kubernetes.io/part-of: windlass
spec:
  maxUnavailable: 1
  # Pods that cannot start must not hold up a drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: windlass
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: "windlass"
  namespace: "windlass-system"
  labels:
    app.kubernetes.io/name: windlass
    app.kubernetes.io/part-of: windlass
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: windlass
  labels:
    app.kubernetes.io/name: windlass
    app.kubernetes.io/part-of: windlass
rules:
  - apiGroups: [acm.aws.windlass.dev]
    resources: [acmcertificates]
    verbs: [get, list, watch, patch]
  - apiGroups: [autoscaling.aws.windlass.dev]
    resources: [autoscalinggroups]
    verbs: [get, list, watch, patch]
  - apiGroups: [aws.windlass.dev]
    resources: [providerconfigs]
    verbs: [get, list, watch, patch]
  - apiGroups: [azure.windlass.dev]
    resources: [providerconfigs]
    verbs: [get, list, watch, patch]
  - apiGroups: [ec2.aws.windlass.dev]
    resources: [vpcs, subnets, internetgateways, egressonlyinternetgateways, natgateways, routetables, securitygroups, securitygrouprules, launchtemplates]
    verbs: [get, list, watch, patch]
  - apiGroups: [eks.aws.windlass.dev]
    resources: [clusters, nodegroups, fargateprofiles, addons, accessentries, podidentityassociations]
    verbs: [get, list, watch, patch]
  - apiGroups: [elbv2.aws.windlass.dev]
    resources: [loadbalancers, targetgroupbindings]
    verbs: [get, list, watch, patch]
  - apiGroups: [events.aws.windlass.dev]
    resources: [rules]
    verbs: [get, list, watch, patch]
  - apiGroups: [iam.aws.windlass.dev]
    resources: [roles, policies, instanceprofiles, openidconnectproviders]
    verbs: [get, list, watch, patch]
  - apiGroups: [kms.aws.windlass.dev]
    resources: [keys]
    verbs: [get, list, watch, patch]
  - apiGroups: [pkg.windlass.dev]
    resources: [providers]
    verbs: [get, list, watch, patch]
  - apiGroups: [rds.aws.windlass.dev]
    resources: [dbinstances, dbclusters]
    verbs: [get, list, watch, patch]
  - apiGroups: [route53.aws.windlass.dev]
    resources: [zones, records]
    verbs: [get, list, watch, patch]
  - apiGroups: [s3.aws.windlass.dev]
    resources: [buckets]
    verbs: [get, list, watch, patch]
  - apiGroups: [secretsmanager.aws.windlass.dev]
    resources: [secrets]
    verbs: [get, list, watch, patch]
  - apiGroups: [sqs.aws.windlass.dev]
    resources: [queues]
    verbs: [get, list, watch, patch]
  - apiGroups: [storage.azure.windlass.dev]
    resources: [containers]
    verbs: [get, list, watch, patch]
  - apiGroups: [acm.aws.windlass.dev]
    resources: [acmcertificates/status]
    verbs: [patch]
  - apiGroups: [autoscaling.aws.windlass.dev]
    resources: [autoscalinggroups/status]
    verbs: [patch]
  - apiGroups: [aws.windlass.dev]
    resources: [providerconfigs/status]
    verbs: [patch]
  - apiGroups: [azure.windlass.dev]
    resources: [providerconfigs/status]
    verbs: [patch]
  - apiGroups: [ec2.aws.windlass.dev]
    resources: [vpcs/status, subnets/status, internetgateways/status, egressonlyinternetgateways/status, natgateways/status, routetables/status, securitygroups/status, securitygrouprules/status, launchtemplates/status]
    verbs: [patch]
  - apiGroups: [eks.aws.windlass.dev]
    resources: [clusters/status, nodegroups/status, fargateprofiles/status, addons/status, accessentries/status, podidentityassociations/status]
    verbs: [patch]
  - apiGroups: [elbv2.aws.windlass.dev]
    resources: [loadbalancers/status, targetgroupbindings/status]
    verbs: [patch]
  - apiGroups: [events.aws.windlass.dev]
    resources: [rules/status]
    verbs: [patch]
  - apiGroups: [iam.aws.windlass.dev]
    resources: [roles/status, policies/status, instanceprofiles/status, openidconnectproviders/status]
    verbs: [patch]
  - apiGroups: [kms.aws.windlass.dev]
    resources: [keys/status]
    verbs: [patch]
  - apiGroups: [pkg.windlass.dev]
    resources: [providers/status]
    verbs: [patch]
  - apiGroups: [rds.aws.windlass.dev]
    resources: [dbinstances/status, dbclusters/status]
    verbs: [patch]
  - apiGroups: [route53.aws.windlass.dev]
    resources: [zones/status, records/status]
    verbs: [patch]
  - apiGroups: [s3.aws.windlass.dev]
    resources: [buckets/status]
    verbs: [patch]
  - apiGroups: [secretsmanager.aws.windlass.dev]
    resources: [secrets/status]
    verbs: [patch]
  - apiGroups: [sqs.aws.windlass.dev]
    resources: [queues/status]
    verbs: [patch]
  - apiGroups: [storage.azure.windlass.dev]
    resources: [containers/status]
    verbs: [patch]
  # The kinds of Cloud Control's types. A rule for a kind that is not turned on gives nothing.
  - apiGroups: [accessanalyzer.awscc.windlass.dev, accountaccess.awscc.windlass.dev, acmpca.awscc.windlass.dev, agentregistry.awscc.windlass.dev, aiops.awscc.windlass.dev, amazonmq.awscc.windlass.dev, amplify.awscc.windlass.dev, amplifyuibuilder.awscc.windlass.dev, apigateway.awscc.windlass.dev, apigatewayv2.awscc.windlass.dev, appconfig.awscc.windlass.dev, appflow.awscc.windlass.dev, appintegrations.awscc.windlass.dev, applicationautoscaling.awscc.windlass.dev, applicationinsights.awscc.windlass.dev, applicationsignals.awscc.windlass.dev, apprunner.awscc.windlass.dev, appstream.awscc.windlass.dev, appsync.awscc.windlass.dev, apptest.awscc.windlass.dev, aps.awscc.windlass.dev, arcregionswitch.awscc.windlass.dev, arczonalshift.awscc.windlass.dev, athena.awscc.windlass.dev, auditmanager.awscc.windlass.dev, autoscaling.awscc.windlass.dev, awsexternalanthropic.awscc.windlass.dev, b2bi.awscc.windlass.dev, backup.awscc.windlass.dev, backupgateway.awscc.windlass.dev, batch.awscc.windlass.dev, bcm.awscc.windlass.dev, bcmdataexports.awscc.windlass.dev, bcmpricingcalculator.awscc.windlass.dev, bedrock.awscc.windlass.dev, bedrockagentcore.awscc.windlass.dev, bedrockmantle.awscc.windlass.dev, billing.awscc.windlass.dev, billingconductor.awscc.windlass.dev, braket.awscc.windlass.dev, budgets.awscc.windlass.dev, cases.awscc.windlass.dev, cassandra.awscc.windlass.dev, ce.awscc.windlass.dev, certificatemanager.awscc.windlass.dev, chatbot.awscc.windlass.dev, chime.awscc.windlass.dev, cleanrooms.awscc.windlass.dev, cleanroomsml.awscc.windlass.dev, cloud9.awscc.windlass.dev, cloudformation.awscc.windlass.dev, cloudfront.awscc.windlass.dev, cloudhsm.awscc.windlass.dev, cloudtrail.awscc.windlass.dev, cloudwatch.awscc.windlass.dev, codeartifact.awscc.windlass.dev, codebuild.awscc.windlass.dev, codecommit.awscc.windlass.dev, codeconnections.awscc.windlass.dev, codedeploy.awscc.windlass.dev, codeguruprofiler.awscc.windlass.dev, codegurureviewer.awscc.windlass.dev, codepipeline.awscc.windlass.dev, codestarconnections.awscc.windlass.dev, codestarnotifications.awscc.windlass.dev, cognito.awscc.windlass.dev, comprehend.awscc.windlass.dev, computeoptimizer.awscc.windlass.dev, config.awscc.windlass.dev, connect.awscc.windlass.dev, connectcampaigns.awscc.windlass.dev, connectcampaignsv2.awscc.windlass.dev, controltower.awscc.windlass.dev, cur.awscc.windlass.dev, customerprofiles.awscc.windlass.dev, databrew.awscc.windlass.dev, dataexchange.awscc.windlass.dev, datapipeline.awscc.windlass.dev, datasync.awscc.windlass.dev, datazone.awscc.windlass.dev, dax.awscc.windlass.dev, deadline.awscc.windlass.dev, detective.awscc.windlass.dev, devopsagent.awscc.windlass.dev, devopsguru.awscc.windlass.dev, directconnect.awscc.windlass.dev, directoryservice.awscc.windlass.dev, dlm.awscc.windlass.dev, dms.awscc.windlass.dev, docdb.awscc.windlass.dev, docdbelastic.awscc.windlass.dev, drs.awscc.windlass.dev, dsql.awscc.windlass.dev, dynamodb.awscc.windlass.dev, ec2.awscc.windlass.dev, ecr.awscc.windlass.dev, ecs.awscc.windlass.dev, efs.awscc.windlass.dev, eks.awscc.windlass.dev, elasticache.awscc.windlass.dev, elasticbeanstalk.awscc.windlass.dev, elasticloadbalancing.awscc.windlass.dev, elasticloadbalancingv2.awscc.windlass.dev, elementalinference.awscc.windlass.dev, emr.awscc.windlass.dev, emrcontainers.awscc.windlass.dev, emrserverless.awscc.windlass.dev, entityresolution.awscc.windlass.dev, events.awscc.windlass.dev, eventschemas.awscc.windlass.dev, eventsv2.awscc.windlass.dev, evidently.awscc.windlass.dev, evs.awscc.windlass.dev, finspace.awscc.windlass.dev, fis.awscc.windlass.dev, fms.awscc.windlass.dev, forecast.awscc.windlass.dev, frauddetector.awscc.windlass.dev, fsx.awscc.windlass.dev, gamelift.awscc.windlass.dev, globalaccelerator.awscc.windlass.dev, glue.awscc.windlass.dev, grafana.awscc.windlass.dev, greengrassv2.awscc.windlass.dev, groundstation.awscc.windlass.dev, guardduty.awscc.windlass.dev, healthagent.awscc.windlass.dev, healthimaging.awscc.windlass.dev, healthlake.awscc.windlass.dev, iam.awscc.windlass.dev, identitystore.awscc.windlass.dev, imagebuilder.awscc.windlass.dev, inspector.awscc.windlass.dev, inspectorv2.awscc.windlass.dev, interconnect.awscc.windlass.dev, internetmonitor.awscc.windlass.dev, invoicing.awscc.windlass.dev, iot.awscc.windlass.dev, iotanalytics.awscc.windlass.dev, iotcoredeviceadvisor.awscc.windlass.dev, iotevents.awscc.windlass.dev, iotfleetwise.awscc.windlass.dev, iotsecuretunneling.awscc.windlass.dev, iotsitewise.awscc.windlass.dev, iottwinmaker.awscc.windlass.dev, iotwireless.awscc.windlass.dev, ivs.awscc.windlass.dev, ivschat.awscc.windlass.dev, kafkaconnect.awscc.windlass.dev, kendra.awscc.windlass.dev, kendraranking.awscc.windlass.dev, kinesis.awscc.windlass.dev, kinesisanalyticsv2.awscc.windlass.dev, kinesisfirehose.awscc.windlass.dev, kinesisvideo.awscc.windlass.dev, kms.awscc.windlass.dev, lakeformation.awscc.windlass.dev, lambda.awscc.windlass.dev, launchwizard.awscc.windlass.dev, lex.awscc.windlass.dev, licensemanager.awscc.windlass.dev, lightsail.awscc.windlass.dev, location.awscc.windlass.dev, logs.awscc.windlass.dev, lookoutequipment.awscc.windlass.dev, lookoutvision.awscc.windlass.dev, m2.awscc.windlass.dev, macie.awscc.windlass.dev, managedblockchain.awscc.windlass.dev, mediaconnect.awscc.windlass.dev, mediaconvert.awscc.windlass.dev, medialive.awscc.windlass.dev, mediapackage.awscc.windlass.dev, mediapackagev2.awscc.windlass.dev, mediatailor.awscc.windlass.dev, memorydb.awscc.windlass.dev, mgn.awscc.windlass.dev, mpa.awscc.windlass.dev, msk.awscc.windlass.dev, mwaa.awscc.windlass.dev, mwaaserverless.awscc.windlass.dev, neptune.awscc.windlass.dev, neptunegraph.awscc.windlass.dev, networkfirewall.awscc.windlass.dev, networkflowmonitor.awscc.windlass.dev, networkmanager.awscc.windlass.dev, networkmonitor.awscc.windlass.dev, networksecuritymanager.awscc.windlass.dev, notifications.awscc.windlass.dev, notificationscontacts.awscc.windlass.dev, novaact.awscc.windlass.dev, oam.awscc.windlass.dev, observabilityadmin.awscc.windlass.dev, odb.awscc.windlass.dev, omics.awscc.windlass.dev, opensearch.awscc.windlass.dev, opensearchserverless.awscc.windlass.dev, opensearchservice.awscc.windlass.dev, organizations.awscc.windlass.dev, osis.awscc.windlass.dev, outposts.awscc.windlass.dev, panorama.awscc.windlass.dev, paymentcryptography.awscc.windlass.dev, pcaconnectorad.awscc.windlass.dev, pcaconnectorscep.awscc.windlass.dev, pcs.awscc.windlass.dev, personalize.awscc.windlass.dev, pi.awscc.windlass.dev, pinpoint.awscc.windlass.dev, pipes.awscc.windlass.dev, pricingplanmanager.awscc.windlass.dev, proton.awscc.windlass.dev, qbusiness.awscc.windlass.dev, qldb.awscc.windlass.dev, quicksight.awscc.windlass.dev, ram.awscc.windlass.dev, rbin.awscc.windlass.dev, rds.awscc.windlass.dev, redshift.awscc.windlass.dev, redshiftserverless.awscc.windlass.dev, refactorspaces.awscc.windlass.dev, rekognition.awscc.windlass.dev, resiliencehub.awscc.windlass.dev, resiliencehubv2.awscc.windlass.dev, resourceexplorer2.awscc.windlass.dev, resourcegroups.awscc.windlass.dev, robomaker.awscc.windlass.dev, rolesanywhere.awscc.windlass.dev, route53.awscc.windlass.dev, route53globalresolver.awscc.windlass.dev, route53profiles.awscc.windlass.dev, route53recoverycontrol.awscc.windlass.dev, route53recoveryreadiness.awscc.windlass.dev, route53resolver.awscc.windlass.dev, rtbfabric.awscc.windlass.dev, rum.awscc.windlass.dev, s3.awscc.windlass.dev, s3express.awscc.windlass.dev, s3files.awscc.windlass.dev, s3objectlambda.awscc.windlass.dev, s3outposts.awscc.windlass.dev, s3tables.awscc.windlass.dev, s3vectors.awscc.windlass.dev, sagemaker.awscc.windlass.dev, scheduler.awscc.windlass.dev, scn.awscc.windlass.dev, sdb.awscc.windlass.dev, secretsmanager.awscc.windlass.dev, securityagent.awscc.windlass.dev, securityhub.awscc.windlass.dev, securitylake.awscc.windlass.dev, serverlessrepo.awscc.windlass.dev, servicecatalog.awscc.windlass.dev, servicecatalogappregistry.awscc.windlass.dev, servicediscovery.awscc.windlass.dev, ses.awscc.windlass.dev, shield.awscc.windlass.dev, signer.awscc.windlass.dev, simspaceweaver.awscc.windlass.dev, smsvoice.awscc.windlass.dev, sns.awscc.windlass.dev, sqs.awscc.windlass.dev, ssm.awscc.windlass.dev, ssmcontacts.awscc.windlass.dev, ssmguiconnect.awscc.windlass.dev, ssmincidents.awscc.windlass.dev, ssmquicksetup.awscc.windlass.dev, sso.awscc.windlass.dev, stepfunctions.awscc.windlass.dev, storagegateway.awscc.windlass.dev, supportapp.awscc.windlass.dev, supportauthz.awscc.windlass.dev, synthetics.awscc.windlass.dev, systemsmanagersap.awscc.windlass.dev, textract.awscc.windlass.dev, timestream.awscc.windlass.dev, transcribe.awscc.windlass.dev, transfer.awscc.windlass.dev, translate.awscc.windlass.dev, uxc.awscc.windlass.dev, verifiedpermissions.awscc.windlass.dev, voiceid.awscc.windlass.dev, vpclattice.awscc.windlass.dev, wafv2.awscc.windlass.dev, wellarchitected.awscc.windlass.dev, wickr.awscc.windlass.dev, wisdom.awscc.windlass.dev, workspaces.awscc.windlass.dev, workspacesinstances.awscc.windlass.dev, workspacesthinclient.awscc.windlass.dev, workspacesweb.awscc.windlass.dev, xray.awscc.windlass.dev]
    resources: ["*"]
    verbs: [get, list, watch, patch]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, list, watch]
  # A pruned object's resource is kept while its Application has yet to apply an object that may inherit it.
  - apiGroups: [argoproj.io]
    resources: [applications]
    verbs: [list]
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
  # list and watch for the Secrets that objects name, and the rest for connection Secrets and stored passwords.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, list, watch, create, update, delete]
  # For the ConfigMaps that spec.valuesFrom names.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: windlass-view
  labels:
    app.kubernetes.io/name: windlass
    app.kubernetes.io/part-of: windlass
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups: [acm.aws.windlass.dev]
    resources: [acmcertificates]
    verbs: [get, list, watch]
  - apiGroups: [autoscaling.aws.windlass.dev]
    resources: [autoscalinggroups]
    verbs: [get, list, watch]
  - apiGroups: [aws.windlass.dev]
    resources: [providerconfigs]
    verbs: [get, list, watch]
  - apiGroups: [azure.windlass.dev]
    resources: [providerconfigs]
    verbs: [get, list, watch]
  - apiGroups: [ec2.aws.windlass.dev]
    resources: [vpcs, subnets, internetgateways, egressonlyinternetgateways, natgateways, routetables, securitygroups, securitygrouprules, launchtemplates]
    verbs: [get, list, watch]
  - apiGroups: [eks.aws.windlass.dev]
    resources: [clusters, nodegroups, fargateprofiles, addons, accessentries, podidentityassociations]
    verbs: [get, list, watch]
  - apiGroups: [elbv2.aws.windlass.dev]
    resources: [loadbalancers, targetgroupbindings, ingressclassparams]
    verbs: [get, list, watch]
  - apiGroups: [events.aws.windlass.dev]
    resources: [rules]
    verbs: [get, list, watch]
  - apiGroups: [iam.aws.windlass.dev]
    resources: [roles, policies, instanceprofiles, openidconnectproviders]
    verbs: [get, list, watch]
  - apiGroups: [kms.aws.windlass.dev]
    resources: [keys]
    verbs: [get, list, watch]
  - apiGroups: [pkg.windlass.dev]
    resources: [providers]
    verbs: [get, list, watch]
  - apiGroups: [rds.aws.windlass.dev]
    resources: [dbinstances, dbclusters]
    verbs: [get, list, watch]
  - apiGroups: [route53.aws.windlass.dev]
    resources: [zones, records]
    verbs: [get, list, watch]
  - apiGroups: [s3.aws.windlass.dev]
    resources: [buckets]
    verbs: [get, list, watch]
  - apiGroups: [secretsmanager.aws.windlass.dev]
    resources: [secrets]
    verbs: [get, list, watch]
  - apiGroups: [sqs.aws.windlass.dev]
    resources: [queues]
    verbs: [get, list, watch]
  - apiGroups: [storage.azure.windlass.dev]
    resources: [containers]
    verbs: [get, list, watch]
  # The kinds of Cloud Control's types. A rule for a kind that is not turned on gives nothing.
  - apiGroups: [accessanalyzer.awscc.windlass.dev, accountaccess.awscc.windlass.dev, acmpca.awscc.windlass.dev, agentregistry.awscc.windlass.dev, aiops.awscc.windlass.dev, amazonmq.awscc.windlass.dev, amplify.awscc.windlass.dev, amplifyuibuilder.awscc.windlass.dev, apigateway.awscc.windlass.dev, apigatewayv2.awscc.windlass.dev, appconfig.awscc.windlass.dev, appflow.awscc.windlass.dev, appintegrations.awscc.windlass.dev, applicationautoscaling.awscc.windlass.dev, applicationinsights.awscc.windlass.dev, applicationsignals.awscc.windlass.dev, apprunner.awscc.windlass.dev, appstream.awscc.windlass.dev, appsync.awscc.windlass.dev, apptest.awscc.windlass.dev, aps.awscc.windlass.dev, arcregionswitch.awscc.windlass.dev, arczonalshift.awscc.windlass.dev, athena.awscc.windlass.dev, auditmanager.awscc.windlass.dev, autoscaling.awscc.windlass.dev, awsexternalanthropic.awscc.windlass.dev, b2bi.awscc.windlass.dev, backup.awscc.windlass.dev, backupgateway.awscc.windlass.dev, batch.awscc.windlass.dev, bcm.awscc.windlass.dev, bcmdataexports.awscc.windlass.dev, bcmpricingcalculator.awscc.windlass.dev, bedrock.awscc.windlass.dev, bedrockagentcore.awscc.windlass.dev, bedrockmantle.awscc.windlass.dev, billing.awscc.windlass.dev, billingconductor.awscc.windlass.dev, braket.awscc.windlass.dev, budgets.awscc.windlass.dev, cases.awscc.windlass.dev, cassandra.awscc.windlass.dev, ce.awscc.windlass.dev, certificatemanager.awscc.windlass.dev, chatbot.awscc.windlass.dev, chime.awscc.windlass.dev, cleanrooms.awscc.windlass.dev, cleanroomsml.awscc.windlass.dev, cloud9.awscc.windlass.dev, cloudformation.awscc.windlass.dev, cloudfront.awscc.windlass.dev, cloudhsm.awscc.windlass.dev, cloudtrail.awscc.windlass.dev, cloudwatch.awscc.windlass.dev, codeartifact.awscc.windlass.dev, codebuild.awscc.windlass.dev, codecommit.awscc.windlass.dev, codeconnections.awscc.windlass.dev, codedeploy.awscc.windlass.dev, codeguruprofiler.awscc.windlass.dev, codegurureviewer.awscc.windlass.dev, codepipeline.awscc.windlass.dev, codestarconnections.awscc.windlass.dev, codestarnotifications.awscc.windlass.dev, cognito.awscc.windlass.dev, comprehend.awscc.windlass.dev, computeoptimizer.awscc.windlass.dev, config.awscc.windlass.dev, connect.awscc.windlass.dev, connectcampaigns.awscc.windlass.dev, connectcampaignsv2.awscc.windlass.dev, controltower.awscc.windlass.dev, cur.awscc.windlass.dev, customerprofiles.awscc.windlass.dev, databrew.awscc.windlass.dev, dataexchange.awscc.windlass.dev, datapipeline.awscc.windlass.dev, datasync.awscc.windlass.dev, datazone.awscc.windlass.dev, dax.awscc.windlass.dev, deadline.awscc.windlass.dev, detective.awscc.windlass.dev, devopsagent.awscc.windlass.dev, devopsguru.awscc.windlass.dev, directconnect.awscc.windlass.dev, directoryservice.awscc.windlass.dev, dlm.awscc.windlass.dev, dms.awscc.windlass.dev, docdb.awscc.windlass.dev, docdbelastic.awscc.windlass.dev, drs.awscc.windlass.dev, dsql.awscc.windlass.dev, dynamodb.awscc.windlass.dev, ec2.awscc.windlass.dev, ecr.awscc.windlass.dev, ecs.awscc.windlass.dev, efs.awscc.windlass.dev, eks.awscc.windlass.dev, elasticache.awscc.windlass.dev, elasticbeanstalk.awscc.windlass.dev, elasticloadbalancing.awscc.windlass.dev, elasticloadbalancingv2.awscc.windlass.dev, elementalinference.awscc.windlass.dev, emr.awscc.windlass.dev, emrcontainers.awscc.windlass.dev, emrserverless.awscc.windlass.dev, entityresolution.awscc.windlass.dev, events.awscc.windlass.dev, eventschemas.awscc.windlass.dev, eventsv2.awscc.windlass.dev, evidently.awscc.windlass.dev, evs.awscc.windlass.dev, finspace.awscc.windlass.dev, fis.awscc.windlass.dev, fms.awscc.windlass.dev, forecast.awscc.windlass.dev, frauddetector.awscc.windlass.dev, fsx.awscc.windlass.dev, gamelift.awscc.windlass.dev, globalaccelerator.awscc.windlass.dev, glue.awscc.windlass.dev, grafana.awscc.windlass.dev, greengrassv2.awscc.windlass.dev, groundstation.awscc.windlass.dev, guardduty.awscc.windlass.dev, healthagent.awscc.windlass.dev, healthimaging.awscc.windlass.dev, healthlake.awscc.windlass.dev, iam.awscc.windlass.dev, identitystore.awscc.windlass.dev, imagebuilder.awscc.windlass.dev, inspector.awscc.windlass.dev, inspectorv2.awscc.windlass.dev, interconnect.awscc.windlass.dev, internetmonitor.awscc.windlass.dev, invoicing.awscc.windlass.dev, iot.awscc.windlass.dev, iotanalytics.awscc.windlass.dev, iotcoredeviceadvisor.awscc.windlass.dev, iotevents.awscc.windlass.dev, iotfleetwise.awscc.windlass.dev, iotsecuretunneling.awscc.windlass.dev, iotsitewise.awscc.windlass.dev, iottwinmaker.awscc.windlass.dev, iotwireless.awscc.windlass.dev, ivs.awscc.windlass.dev, ivschat.awscc.windlass.dev, kafkaconnect.awscc.windlass.dev, kendra.awscc.windlass.dev, kendraranking.awscc.windlass.dev, kinesis.awscc.windlass.dev, kinesisanalyticsv2.awscc.windlass.dev, kinesisfirehose.awscc.windlass.dev, kinesisvideo.awscc.windlass.dev, kms.awscc.windlass.dev, lakeformation.awscc.windlass.dev, lambda.awscc.windlass.dev, launchwizard.awscc.windlass.dev, lex.awscc.windlass.dev, licensemanager.awscc.windlass.dev, lightsail.awscc.windlass.dev, location.awscc.windlass.dev, logs.awscc.windlass.dev, lookoutequipment.awscc.windlass.dev, lookoutvision.awscc.windlass.dev, m2.awscc.windlass.dev, macie.awscc.windlass.dev, managedblockchain.awscc.windlass.dev, mediaconnect.awscc.windlass.dev, mediaconvert.awscc.windlass.dev, medialive.awscc.windlass.dev, mediapackage.awscc.windlass.dev, mediapackagev2.awscc.windlass.dev, mediatailor.awscc.windlass.dev, memorydb.awscc.windlass.dev, mgn.awscc.windlass.dev, mpa.awscc.windlass.dev, msk.awscc.windlass.dev, mwaa.awscc.windlass.dev, mwaaserverless.awscc.windlass.dev, neptune.awscc.windlass.dev, neptunegraph.awscc.windlass.dev, networkfirewall.awscc.windlass.dev, networkflowmonitor.awscc.windlass.dev, networkmanager.awscc.windlass.dev, networkmonitor.awscc.windlass.dev, networksecuritymanager.awscc.windlass.dev, notifications.awscc.windlass.dev, notificationscontacts.awscc.windlass.dev, novaact.awscc.windlass.dev, oam.awscc.windlass.dev, observabilityadmin.awscc.windlass.dev, odb.awscc.windlass.dev, omics.awscc.windlass.dev, opensearch.awscc.windlass.dev, opensearchserverless.awscc.windlass.dev, opensearchservice.awscc.windlass.dev, organizations.awscc.windlass.dev, osis.awscc.windlass.dev, outposts.awscc.windlass.dev, panorama.awscc.windlass.dev, paymentcryptography.awscc.windlass.dev, pcaconnectorad.awscc.windlass.dev, pcaconnectorscep.awscc.windlass.dev, pcs.awscc.windlass.dev, personalize.awscc.windlass.dev, pi.awscc.windlass.dev, pinpoint.awscc.windlass.dev, pipes.awscc.windlass.dev, pricingplanmanager.awscc.windlass.dev, proton.awscc.windlass.dev, qbusiness.awscc.windlass.dev, qldb.awscc.windlass.dev, quicksight.awscc.windlass.dev, ram.awscc.windlass.dev, rbin.awscc.windlass.dev, rds.awscc.windlass.dev, redshift.awscc.windlass.dev, redshiftserverless.awscc.windlass.dev, refactorspaces.awscc.windlass.dev, rekognition.awscc.windlass.dev, resiliencehub.awscc.windlass.dev, resiliencehubv2.awscc.windlass.dev, resourceexplorer2.awscc.windlass.dev, resourcegroups.awscc.windlass.dev, robomaker.awscc.windlass.dev, rolesanywhere.awscc.windlass.dev, route53.awscc.windlass.dev, route53globalresolver.awscc.windlass.dev, route53profiles.awscc.windlass.dev, route53recoverycontrol.awscc.windlass.dev, route53recoveryreadiness.awscc.windlass.dev, route53resolver.awscc.windlass.dev, rtbfabric.awscc.windlass.dev, rum.awscc.windlass.dev, s3.awscc.windlass.dev, s3express.awscc.windlass.dev, s3files.awscc.windlass.dev, s3objectlambda.awscc.windlass.dev, s3outposts.awscc.windlass.dev, s3tables.awscc.windlass.dev, s3vectors.awscc.windlass.dev, sagemaker.awscc.windlass.dev, scheduler.awscc.windlass.dev, scn.awscc.windlass.dev, sdb.awscc.windlass.dev, secretsmanager.awscc.windlass.dev, securityagent.awscc.windlass.dev, securityhub.awscc.windlass.dev, securitylake.awscc.windlass.dev, serverlessrepo.awscc.windlass.dev, servicecatalog.awscc.windlass.dev, servicecatalogappregistry.awscc.windlass.dev, servicediscovery.awscc.windlass.dev, ses.awscc.windlass.dev, shield.awscc.windlass.dev, signer.awscc.windlass.dev, simspaceweaver.awscc.windlass.dev, smsvoice.awscc.windlass.dev, sns.awscc.windlass.dev, sqs.awscc.windlass.dev, ssm.awscc.windlass.dev, ssmcontacts.awscc.windlass.dev, ssmguiconnect.awscc.windlass.dev, ssmincidents.awscc.windlass.dev, ssmquicksetup.awscc.windlass.dev, sso.awscc.windlass.dev, stepfunctions.awscc.windlass.dev, storagegateway.awscc.windlass.dev, supportapp.awscc.windlass.dev, supportauthz.awscc.windlass.dev, synthetics.awscc.windlass.dev, systemsmanagersap.awscc.windlass.dev, textract.awscc.windlass.dev, timestream.awscc.windlass.dev, transcribe.awscc.windlass.dev, transfer.awscc.windlass.dev, translate.awscc.windlass.dev, uxc.awscc.windlass.dev, verifiedpermissions.awscc.windlass.dev, voiceid.awscc.windlass.dev, vpclattice.awscc.windlass.dev, wafv2.awscc.windlass.dev, wellarchitected.awscc.windlass.dev, wickr.awscc.windlass.dev, wisdom.awscc.windlass.dev, workspaces.awscc.windlass.dev, workspacesinstances.awscc.windlass.dev, workspacesthinclient.awscc.windlass.dev, workspacesweb.awscc.windlass.dev, xray.awscc.windlass.dev]
    resources: ["*"]
    verbs: [get, list, watch]
---
# No status, whose record decides ownership, and no ProviderConfig, which can name any Secret.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: windlass-edit
  labels:
    app.kubernetes.io/name: windlass
    app.kubernetes.io/part-of: windlass
rules:
  - apiGroups: [acm.aws.windlass.dev]
    resources: [acmcertificates]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  - apiGroups: [autoscaling.aws.windlass.dev]
    resources: [autoscalinggroups]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  - apiGroups: [ec2.aws.windlass.dev]
    resources: [vpcs, subnets, internetgateways, egressonlyinternetgateways, natgateways, routetables, securitygroups, securitygrouprules, launchtemplates]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  - apiGroups: [eks.aws.windlass.dev]
    resources: [clusters, nodegroups, fargateprofiles, addons, accessentries, podidentityassociations]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  - apiGroups: [elbv2.aws.windlass.dev]
    resources: [loadbalancers, targetgroupbindings]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  - apiGroups: [events.aws.windlass.dev]
    resources: [rules]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  - apiGroups: [iam.aws.windlass.dev]
    resources: [roles, policies, instanceprofiles, openidconnectproviders]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  - apiGroups: [kms.aws.windlass.dev]
    resources: [keys]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  - apiGroups: [rds.aws.windlass.dev]
    resources: [dbinstances, dbclusters]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  - apiGroups: [route53.aws.windlass.dev]
    resources: [zones, records]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  - apiGroups: [s3.aws.windlass.dev]
    resources: [buckets]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  - apiGroups: [secretsmanager.aws.windlass.dev]
    resources: [secrets]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  - apiGroups: [sqs.aws.windlass.dev]
    resources: [queues]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  - apiGroups: [storage.azure.windlass.dev]
    resources: [containers]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  # The generated kinds are named one by one, because "*" would include their status.
  - {apiGroups: [accessanalyzer.awscc.windlass.dev], resources: [analyzers, archiverules], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [accountaccess.awscc.windlass.dev], resources: [applications, entitlements], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [acmpca.awscc.windlass.dev], resources: [certificateauthorities, certificateauthorityactivations, certificates, permissions], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [agentregistry.awscc.windlass.dev], resources: [registries, registryrecords], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [aiops.awscc.windlass.dev], resources: [investigationgroups], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [amazonmq.awscc.windlass.dev], resources: [brokers, configurations], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [amplify.awscc.windlass.dev], resources: [apps, branches, domains, webhooks], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [amplifyuibuilder.awscc.windlass.dev], resources: [components, forms, themes], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [apigateway.awscc.windlass.dev], resources: [accounts, apikeys, authorizers, basepathmappings, basepathmappingv2s, clientcertificates, deployments, documentationparts, documentationversions, domainnameaccessassociations, domainnames, domainnamev2s, gatewayresponses, methods, models, requestvalidators, resources, restapis, stages, usageplankeys, usageplans, vpclinks], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [apigatewayv2.awscc.windlass.dev], resources: [apigatewaymanagedoverrideses, apimappings, apis, authorizers, deployments, domainnames, integrationresponses, integrations, models, portalproducts, routeresponses, routes, routingrules, stages, vpclinks], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [appconfig.awscc.windlass.dev], resources: [applications, configurationprofiles, deployments, deploymentstrategies, environments, experimentdefinitions, experimentruns, extensionassociations, extensions, hostedconfigurationversions], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [appflow.awscc.windlass.dev], resources: [connectorprofiles, connectors, flows], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [appintegrations.awscc.windlass.dev], resources: [applications, dataintegrations, eventintegrations], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [applicationautoscaling.awscc.windlass.dev], resources: [scalabletargets, scalingpolicies], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [applicationinsights.awscc.windlass.dev], resources: [applications], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [applicationsignals.awscc.windlass.dev], resources: [discoveries, groupingconfigurations, servicelevelobjectives], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [apprunner.awscc.windlass.dev], resources: [autoscalingconfigurations, observabilityconfigurations, services, vpcconnectors, vpcingressconnections], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [appstream.awscc.windlass.dev], resources: [appblockbuilders, appblocks, applicationentitlementassociations, applicationfleetassociations, applications, directoryconfigs, entitlements, fleets, imagebuilders, stackfleetassociations, stacks, stackuserassociations, users], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [appsync.awscc.windlass.dev], resources: [apicaches, apis, channelnamespaces, datasources, domainnameapiassociations, domainnames, functionconfigurations, graphqlapis, resolvers, sourceapiassociations, types], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [apptest.awscc.windlass.dev], resources: [testcases], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [aps.awscc.windlass.dev], resources: [anomalydetectors, resourcepolicies, rulegroupsnamespaces, scrapers, workspaces], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [arcregionswitch.awscc.windlass.dev], resources: [plans], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [arczonalshift.awscc.windlass.dev], resources: [autoshiftobservernotificationstatuses, zonalautoshiftconfigurations], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [athena.awscc.windlass.dev], resources: [capacityreservations, datacatalogs, namedqueries, preparedstatements, workgroups], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [auditmanager.awscc.windlass.dev], resources: [assessmentframeworks, assessments], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [autoscaling.awscc.windlass.dev], resources: [launchconfigurations, lifecyclehooks, scalingpolicies, scheduledactions, warmpools], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [awsexternalanthropic.awscc.windlass.dev], resources: [workspaces], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [b2bi.awscc.windlass.dev], resources: [capabilities, partnerships, profiles, transformers], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [backup.awscc.windlass.dev], resources: [backupplans, backupselections, backupvaults, frameworks, legalholds, logicallyairgappedbackupvaults, reportplans, restoretestingplans, restoretestingselections, tieringconfigurations], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [backupgateway.awscc.windlass.dev], resources: [hypervisors], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [batch.awscc.windlass.dev], resources: [computeenvironments, consumableresources, jobdefinitions, jobqueues, quotashares, schedulingpolicies, serviceenvironments], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [bcm.awscc.windlass.dev], resources: [dashboards, scheduledreports], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [bcmdataexports.awscc.windlass.dev], resources: [exports], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [bcmpricingcalculator.awscc.windlass.dev], resources: [billscenarios, workloadestimates], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [bedrock.awscc.windlass.dev], resources: [agentaliases, agents, applicationinferenceprofiles, automatedreasoningpolicies, automatedreasoningpolicyversions, blueprints, dataautomationlibraries, dataautomationprojects, datasources, enforcedguardrailconfigurations, flowaliases, flows, flowversions, guardrails, guardrailversions, intelligentpromptrouters, knowledgebasepolicies, knowledgebases, prompts, promptversions, resourcepolicies, sessions], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [bedrockagentcore.awscc.windlass.dev], resources: [apikeycredentialproviders, browsercustoms, browserprofiles, capacityproviders, codeinterpretercustoms, configurationbundles, datasets, evaluators, gatewayratelimits, gatewayrules, gateways, gatewaytargets, harnessendpoints, harnesses, memories, oauth2credentialproviders, onlineevaluationconfigs, paymentconnectors, paymentcredentialproviders, paymentmanagers, policies, policyengines, resourcepolicies, runtimeendpoints, runtimes, workloadidentities], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [bedrockmantle.awscc.windlass.dev], resources: [projects], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [billing.awscc.windlass.dev], resources: [billingviews], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [billingconductor.awscc.windlass.dev], resources: [billinggroups, customlineitems, pricingplans, pricingrules], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [braket.awscc.windlass.dev], resources: [spendinglimits], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [budgets.awscc.windlass.dev], resources: [budgetsactions], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [cases.awscc.windlass.dev], resources: [caserules, cases, domains, fields, layouts, relateditems, templates], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [cassandra.awscc.windlass.dev], resources: [keyspaces, tables, types], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [ce.awscc.windlass.dev], resources: [anomalymonitors, anomalysubscriptions, costcategories], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [certificatemanager.awscc.windlass.dev], resources: [accounts, acmedomainvalidations, acmeendpoints, acmeexternalaccountbindings], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [chatbot.awscc.windlass.dev], resources: [customactions, microsoftteamschannelconfigurations, slackchannelconfigurations], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [chime.awscc.windlass.dev], resources: [appinstancebots, appinstances, appinstanceusers, channelflows, channels, mediainsightspipelineconfigurations, mediapipelinekinesisvideostreampools, sipmediaapplications, voiceconnectors], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [cleanrooms.awscc.windlass.dev], resources: [analysistemplates, collaborations, configuredtableassociations, configuredtables, idmappingtables, idnamespaceassociations, intermediatetables, memberships, privacybudgettemplates], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [cleanroomsml.awscc.windlass.dev], resources: [configuredmodelalgorithmassociations, configuredmodelalgorithms, trainingdatasets], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [cloud9.awscc.windlass.dev], resources: [environmentec2s], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [cloudformation.awscc.windlass.dev], resources: [changesets, generatedtemplates, guardhooks, hookdefaultversions, hooktypeconfigs, hookversions, lambdahooks, moduledefaultversions, moduleversions, publictypeversions, publishers, resourcedefaultversions, resourceversions, stacks, stacksets, typeactivations], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [cloudfront.awscc.windlass.dev], resources: [anycastiplists, cachepolicies, cloudfrontoriginaccessidentities, connectionfunctions, connectiongroups, continuousdeploymentpolicies, distributions, distributiontenants, fieldlevelencryptionprofiles, functions, keygroups, keyvaluestores, monitoringsubscriptions, originaccesscontrols, originrequestpolicies, publickeys, realtimelogconfigs, responseheaderspolicies, truststores, vpcorigins], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [cloudhsm.awscc.windlass.dev], resources: [clusters], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [cloudtrail.awscc.windlass.dev], resources: [channels, dashboards, eventdatastores, resourcepolicies, trails], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [cloudwatch.awscc.windlass.dev], resources: [alarmmuterules, alarms, compositealarms, dashboards, insightrules, logalarms, metricstreams, otelenrichments, views], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [codeartifact.awscc.windlass.dev], resources: [domains, packagegroups, repositories], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [codebuild.awscc.windlass.dev], resources: [fleets, sourcecredentials], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [codecommit.awscc.windlass.dev], resources: [repositories], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [codeconnections.awscc.windlass.dev], resources: [connections, hosts], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [codedeploy.awscc.windlass.dev], resources: [applications, deploymentconfigs, deploymentgroups], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [codeguruprofiler.awscc.windlass.dev], resources: [profilinggroups], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [codegurureviewer.awscc.windlass.dev], resources: [repositoryassociations], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [codepipeline.awscc.windlass.dev], resources: [customactiontypes, pipelines, webhooks], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [codestarconnections.awscc.windlass.dev], resources: [connections, repositorylinks, syncconfigurations], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [codestarnotifications.awscc.windlass.dev], resources: [notificationrules], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [cognito.awscc.windlass.dev], resources: [identitypoolprincipaltags, identitypoolroleattachments, identitypools, logdeliveryconfigurations, managedloginbrandings, termses, userpoolclients, userpooldomains, userpoolgroups, userpoolidentityproviders, userpoolregionalconfigurationattachments, userpoolreplicas, userpoolresourceservers, userpoolriskconfigurationattachments, userpools, userpooluicustomizationattachments, userpoolusers, userpoolusertogroupattachments], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [comprehend.awscc.windlass.dev], resources: [documentclassifierendpoints, documentclassifiers, entityrecognizerendpoints, entityrecognizers, flywheels], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [computeoptimizer.awscc.windlass.dev], resources: [automationrules], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [config.awscc.windlass.dev], resources: [aggregationauthorizations, configrules, configurationaggregators, configurationrecorders, conformancepacks, connectors, deliverychannels, organizationconfigrules, organizationconformancepacks, remediationconfigurations, storedqueries], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [connect.awscc.windlass.dev], resources: [agentstatuses, approvedorigins, contactflowmodulealiases, contactflowmodules, contactflowmoduleversions, contactflows, contactflowversions, datalakeassociations, datatableattributes, datatablerecords, datatables, emailaddresses, evaluationforms, hoursofoperations, instances, instancestorageconfigs, integrationassociations, metrics, notifications, phonenumbers, predefinedattributes, prompts, queues, quickconnects, routingprofiles, rules, securitykeys, securityprofiles, tasktemplates, testcases, trafficdistributiongroups, usecases, userhierarchygroups, userhierarchystructures, users, views, viewversions, vocabularies, workspaces], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [connectcampaigns.awscc.windlass.dev], resources: [campaigns], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [connectcampaignsv2.awscc.windlass.dev], resources: [campaigns], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [controltower.awscc.windlass.dev], resources: [enabledbaselines, enabledcontrols, landingzones], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [cur.awscc.windlass.dev], resources: [reportdefinitions], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [customerprofiles.awscc.windlass.dev], resources: [calculatedattributedefinitions, domainobjecttypes, domains, eventstreams, eventtriggers, integrations, objecttypes, recommenders, recommenderschemas, segmentdefinitions], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [databrew.awscc.windlass.dev], resources: [datasets, jobs, projects, recipes, rulesets, schedules], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [dataexchange.awscc.windlass.dev], resources: [datasets, eventactions], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [datapipeline.awscc.windlass.dev], resources: [pipelines], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [datasync.awscc.windlass.dev], resources: [agents, locationazureblobs, locationefses, locationfsxlustres, locationfsxontaps, locationfsxopenzfses, locationfsxwindowses, locationhdfses, locationnfses, locationobjectstorages, locations3s, locationsmbs, tasks], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [datazone.awscc.windlass.dev], resources: [connections, datasources, domains, domainunits, environmentactionses, environmentblueprintconfigurations, environmentprofiles, environments, formtypes, groupprofiles, owners, policygrants, projectmemberships, projectprofiles, projects, subscriptiontargets, userprofiles], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [dax.awscc.windlass.dev], resources: [parametergroups], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [deadline.awscc.windlass.dev], resources: [budgets, farms, fleets, licenseendpoints, limits, meteredproducts, monitors, queueenvironments, queuefleetassociations, queuelimitassociations, queues, storageprofiles, workers], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [detective.awscc.windlass.dev], resources: [graphs, memberinvitations, organizationadmins], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [devopsagent.awscc.windlass.dev], resources: [agentspaces, assets, associations, privateconnections, services, triggers], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [devopsguru.awscc.windlass.dev], resources: [loganomalydetectionintegrations, notificationchannels, resourcecollections], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [directconnect.awscc.windlass.dev], resources: [connections, directconnectgatewayassociations, directconnectgateways, lags, privatevirtualinterfaces, publicvirtualinterfaces, transitvirtualinterfaces], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [directoryservice.awscc.windlass.dev], resources: [microsoftads, simpleads], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [dlm.awscc.windlass.dev], resources: [lifecyclepolicies], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [dms.awscc.windlass.dev], resources: [certificates, datamigrations, dataproviders, endpoints, eventsubscriptions, instanceprofiles, migrationprojects, replicationconfigs, replicationsubnetgroups, replicationtasks], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [docdb.awscc.windlass.dev], resources: [dbclusterparametergroups, dbsubnetgroups, eventsubscriptions, globalclusters], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [docdbelastic.awscc.windlass.dev], resources: [clusters, clustersnapshots], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [drs.awscc.windlass.dev], resources: [launchconfigurationtemplates, replicationconfigurationtemplates, sourcenetworks], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [dsql.awscc.windlass.dev], resources: [clusters], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [dynamodb.awscc.windlass.dev], resources: [globaltables, tables], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [ec2.awscc.windlass.dev], resources: [applicationstatuschecks, capacitymanagerdataexports, capacityreservationfleets, capacityreservations, carriergateways, customergateways, dhcpoptionses, ec2fleets, eipassociations, eips, enclavecertificateiamroleassociations, flowlogs, fpgaimages, gatewayroutetableassociations, hosts, instanceconnectendpoints, instanceeventwindows, instances, ipamallocations, ipamexternalresourceverificationtokens, ipampoolcidrs, ipampools, ipamprefixlistresolvers, ipamprefixlistresolvertargets, ipamresourcediscoveries, ipamresourcediscoveryassociations, ipams, ipamscopes, ippoolroutetableassociations, ipv4pools, keypairs, localgatewayroutes, localgatewayroutetables, localgatewayroutetablevirtualinterfacegroupassociations, localgatewayroutetablevpcassociations, localgatewayvirtualinterfacegroups, localgatewayvirtualinterfaces, networkacls, networkinsightsaccessscopeanalysises, networkinsightsaccessscopes, networkinsightsanalysises, networkinsightspaths, networkinterfaceattachments, networkinterfaces, networkperformancemetricsubscriptions, placementgroups, prefixlists, routes, routeserverassociations, routeserverendpoints, routeserverpeers, routeserverpropagations, routeservers, securitygroupvpcassociations, snapshotblockpublicaccesses, spotfleets, sqlhastandbydetectedinstances, subnetcidrblocks, subnetcidrreservations, subnetnetworkaclassociations, subnetroutetableassociations, trafficmirrorfilterrules, trafficmirrorfilters, trafficmirrorsessions, trafficmirrortargets, transitgatewayattachments, transitgatewayconnectpeers, transitgatewayconnects, transitgatewaymeteringpolicies, transitgatewaymeteringpolicyentries, transitgatewaymulticastdomainassociations, transitgatewaymulticastdomains, transitgatewaymulticastgroupmembers, transitgatewaymulticastgroupsources, transitgatewaypeeringattachments, transitgatewaypolicytableassociations, transitgatewaypolicytableentries, transitgatewaypolicytables, transitgatewayroutes, transitgatewayroutetableassociations, transitgatewayroutetablepropagations, transitgatewayroutetables, transitgateways, transitgatewayvpcattachments, verifiedaccessendpoints, verifiedaccessgroups, verifiedaccessinstances, verifiedaccesstrustproviders, volumeattachments, volumes, vpcblockpublicaccessexclusions, vpcblockpublicaccessoptionses, vpccidrblocks, vpcdhcpoptionsassociations, vpcencryptioncontrols, vpcendpointconnectionnotifications, vpcendpoints, vpcendpointservicepermissionses, vpcendpointservices, vpcgatewayattachments, vpcpeeringconnections, vpnconcentrators, vpnconnectionroutes, vpnconnections, vpngateways], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [ecr.awscc.windlass.dev], resources: [publicrepositories, pullthroughcacherules, pulltimeupdateexclusions, registrypolicies, registryscanningconfigurations, replicationconfigurations, repositories, repositorycreationtemplates, signingconfigurations], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [ecs.awscc.windlass.dev], resources: [capacityproviders, clustercapacityproviderassociationses, clusters, daemons, daemontaskdefinitions, expressgatewayservices, primarytasksets, services, taskdefinitions, tasksets], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [efs.awscc.windlass.dev], resources: [accesspoints, filesystems, mounttargets], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [eks.awscc.windlass.dev], resources: [capabilities, certificateauthorities, identityproviderconfigs], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [elasticache.awscc.windlass.dev], resources: [cacheclusters, globalreplicationgroups, parametergroups, replicationgroups, serverlesscaches, serverlesscachesnapshots, snapshots, subnetgroups, usergroups, users], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [elasticbeanstalk.awscc.windlass.dev], resources: [applications, applicationversions, configurationtemplates, environments], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [elasticloadbalancing.awscc.windlass.dev], resources: [loadbalancers], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [elasticloadbalancingv2.awscc.windlass.dev], resources: [listenerrules, listeners, targetgroups, truststorerevocations, truststores], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [elementalinference.awscc.windlass.dev], resources: [dictionaries, feeds], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [emr.awscc.windlass.dev], resources: [instancegroupconfigs, securityconfigurations, steps, studios, studiosessionmappings, walworkspaces], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [emrcontainers.awscc.windlass.dev], resources: [endpoints, jobtemplates, securityconfigurations, virtualclusters], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [emrserverless.awscc.windlass.dev], resources: [applications], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [entityresolution.awscc.windlass.dev], resources: [idmappingworkflows, idnamespaces, matchingworkflows, policystatements, schemamappings], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [events.awscc.windlass.dev], resources: [apidestinations, archives, connections, endpoints, eventbuses, eventbuspolicies], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [eventschemas.awscc.windlass.dev], resources: [discoverers, registries, registrypolicies, schemas], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [eventsv2.awscc.windlass.dev], resources: [eventbuses, eventsources, resourcepolicies, subscribers], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [evidently.awscc.windlass.dev], resources: [experiments, features, launches, projects, segments], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [evs.awscc.windlass.dev], resources: [environments], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [finspace.awscc.windlass.dev], resources: [environments], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [fis.awscc.windlass.dev], resources: [experimenttemplates, targetaccountconfigurations], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [fms.awscc.windlass.dev], resources: [applicationslists, notificationchannels, policies, protocolslists, resourcesets], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [forecast.awscc.windlass.dev], resources: [datasetgroups, datasets], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [frauddetector.awscc.windlass.dev], resources: [detectors, entitytypes, eventtypes, labels, lists, outcomes, variables], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [fsx.awscc.windlass.dev], resources: [backups, datarepositoryassociations, filecaches, s3accesspointattachments], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [gamelift.awscc.windlass.dev], resources: [aliases, builds, containerfleets, containergroupdefinitions, fleets, gameservergroups, gamesessionqueues, locations, matchmakingconfigurations, matchmakingrulesets, scripts], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [globalaccelerator.awscc.windlass.dev], resources: [accelerators, crossaccountattachments, endpointgroups, listeners], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [glue.awscc.windlass.dev], resources: [blueprints, catalogs, classifiers, connections, connectiontypes, crawlers, customentitytypes, databases, datacatalogencryptionsettingses, dataqualityrulesets, identitycenterconfigurations, integrationresourceproperties, integrations, jobs, mltransforms, partitions, registries, schemas, schemaversionmetadatas, schemaversions, securityconfigurations, sessions, tableoptimizers, triggers, usageprofiles, userdefinedfunctions, workflows], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [grafana.awscc.windlass.dev], resources: [workspaces], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [greengrassv2.awscc.windlass.dev], resources: [componentversions, deployments], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [groundstation.awscc.windlass.dev], resources: [configs, dataflowendpointgroups, dataflowendpointgroupv2s, missionprofiles], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [guardduty.awscc.windlass.dev], resources: [customdetectionruleassociations, detectors, filters, ipsets, malwareprotectionplans, masters, members, publishingdestinations, threatentitysets, threatintelsets, trustedentitysets], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [healthagent.awscc.windlass.dev], resources: [domains], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [healthimaging.awscc.windlass.dev], resources: [datastores], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [healthlake.awscc.windlass.dev], resources: [datatransformationprofiles, fhirdatastores], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [iam.awscc.windlass.dev], resources: [grouppolicies, groups, rolepolicies, samlproviders, servercertificates, servicelinkedroles, userpolicies, users, virtualmfadevices], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [identitystore.awscc.windlass.dev], resources: [groupmemberships, groups, users], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [imagebuilder.awscc.windlass.dev], resources: [components, containerrecipes, distributionconfigurations, imagepipelines, imagerecipes, images, infrastructureconfigurations, lifecyclepolicies, workflows], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [inspector.awscc.windlass.dev], resources: [assessmenttargets, assessmenttemplates, resourcegroups], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [inspectorv2.awscc.windlass.dev], resources: [cisscanconfigurations, codesecurityintegrations, codesecurityscanconfigurations, connectors, filters], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [interconnect.awscc.windlass.dev], resources: [connections], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [internetmonitor.awscc.windlass.dev], resources: [monitors], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [invoicing.awscc.windlass.dev], resources: [invoiceunits, procurementportalpreferences], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [iot.awscc.windlass.dev], resources: [accountauditconfigurations, authorizers, billinggroups, cacertificates, certificateproviders, certificates, commands, custommetrics, dimensions, domainconfigurations, encryptionconfigurations, fleetmetrics, jobs, jobtemplates, loggings, mitigationactions, policies, provisioningtemplates, resourcespecificloggings, rolealiases, scheduledaudits, securityprofiles, softwarepackages, softwarepackageversions, streams, thinggroups, thingprincipalattachments, things, thingtypes, topicruledestinations, topicrules], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [iotanalytics.awscc.windlass.dev], resources: [channels, datasets, datastores, pipelines], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [iotcoredeviceadvisor.awscc.windlass.dev], resources: [suitedefinitions], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [iotevents.awscc.windlass.dev], resources: [alarmmodels, detectormodels, inputs], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [iotfleetwise.awscc.windlass.dev], resources: [campaigns, decodermanifests, fleets, modelmanifests, signalcatalogs, statetemplates, vehicles], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [iotsecuretunneling.awscc.windlass.dev], resources: [tunnels], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [iotsitewise.awscc.windlass.dev], resources: [accesspolicies, applications, assetmodels, assets, computationmodels, dashboards, datasets, gateways, pipelines, portals, projects, tasks, workspaces], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [iottwinmaker.awscc.windlass.dev], resources: [componenttypes, entities, scenes, syncjobs, workspaces], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [iotwireless.awscc.windlass.dev], resources: [destinations, deviceprofiles, fuotatasks, multicastgroups, networkanalyzerconfigurations, partneraccounts, serviceprofiles, taskdefinitions, wirelessdeviceimporttasks, wirelessdevices, wirelessgateways], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [ivs.awscc.windlass.dev], resources: [channels, encoderconfigurations, ingestconfigurations, playbackkeypairs, playbackrestrictionpolicies, publickeys, recordingconfigurations, stages, storageconfigurations, streamkeys], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [ivschat.awscc.windlass.dev], resources: [loggingconfigurations, rooms], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [kafkaconnect.awscc.windlass.dev], resources: [connectors, customplugins, workerconfigurations], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [kendra.awscc.windlass.dev], resources: [datasources, faqs, featuredresultssets, indexes, querysuggestionsblocklists, thesauruses], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [kendraranking.awscc.windlass.dev], resources: [executionplans], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [kinesis.awscc.windlass.dev], resources: [channels, resourcepolicies, streamconsumers, streams], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [kinesisanalyticsv2.awscc.windlass.dev], resources: [applications], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [kinesisfirehose.awscc.windlass.dev], resources: [deliverystreams], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [kinesisvideo.awscc.windlass.dev], resources: [signalingchannels, streams], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [kms.awscc.windlass.dev], resources: [aliases, replicakeys], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [lakeformation.awscc.windlass.dev], resources: [datacellsfilters, principalpermissionses, tagassociations, tags], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [lambda.awscc.windlass.dev], resources: [aliases, capacityproviders, codesigningconfigs, eventinvokeconfigs, eventsourcemappings, functions, layerversionpermissions, layerversions, microvmimages, networkconnectors, permissions, resourcepolicies, urls, versions, webfunctionendpoints, webfunctionrevisions, webfunctions], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [launchwizard.awscc.windlass.dev], resources: [deployments], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [lex.awscc.windlass.dev], resources: [botaliases, bots, botversions, resourcepolicies], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [licensemanager.awscc.windlass.dev], resources: [grants, licenseassetgroups, licenseassetrulesets, licenses], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [lightsail.awscc.windlass.dev], resources: [alarms, buckets, certificates, contactmethods, containers, databases, databasesnapshots, disks, disksnapshots, distributions, domains, instances, instancesnapshots, keypairs, loadbalancers, loadbalancertlscertificates, staticips], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [location.awscc.windlass.dev], resources: [apikeys, geofencecollections, maps, placeindexes, routecalculators, trackerconsumers, trackers], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [logs.awscc.windlass.dev], resources: [accountpolicies, deliveries, deliverydestinations, deliverysources, destinations, integrations, loganomalydetectors, loggroups, logstreams, metricfilters, querydefinitions, resourcepolicies, scheduledqueries, storagetierpolicies, subscriptionfilters, transformers], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [lookoutequipment.awscc.windlass.dev], resources: [inferenceschedulers], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [lookoutvision.awscc.windlass.dev], resources: [projects], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [m2.awscc.windlass.dev], resources: [applications, deployments, environments], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [macie.awscc.windlass.dev], resources: [allowlists, customdataidentifiers, findingsfilters, members, sessions], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [managedblockchain.awscc.windlass.dev], resources: [accessors], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [mediaconnect.awscc.windlass.dev], resources: [bridgeoutputs, bridges, bridgesources, flowentitlements, flowmediastreams, flowoutputs, flows, flowsources, flowvpcinterfaces, gateways, routerinputs, routernetworkinterfaces, routeroutputs], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [mediaconvert.awscc.windlass.dev], resources: [jobtemplates, presets, queues], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [medialive.awscc.windlass.dev], resources: [channelplacementgroups, cloudwatchalarmtemplategroups, cloudwatchalarmtemplates, clusters, eventbridgeruletemplategroups, eventbridgeruletemplates, multiplexes, multiplexprograms, networks, nodes, sdisources, signalmaps], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [mediapackage.awscc.windlass.dev], resources: [assets, channels, originendpoints, packagingconfigurations, packaginggroups], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [mediapackagev2.awscc.windlass.dev], resources: [channelgroups, channelpolicies, channels, originendpointpolicies, originendpoints], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [mediatailor.awscc.windlass.dev], resources: [channelpolicies, channels, functions, livesources, playbackconfigurations, prefetchschedules, programs, sourcelocations, vodsources], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [memorydb.awscc.windlass.dev], resources: [acls, clusters, multiregionclusters, parametergroups, snapshots, subnetgroups, users], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [mgn.awscc.windlass.dev], resources: [connectors, launchconfigurationtemplates, networkmigrationdefinitions], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [mpa.awscc.windlass.dev], resources: [approvalteams, identitysources], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [msk.awscc.windlass.dev], resources: [batchscramsecrets, channels, clusterpolicies, clusters, configurations, replicators, serverlessclusters, topics, vpcconnections], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [mwaa.awscc.windlass.dev], resources: [environments], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [mwaaserverless.awscc.windlass.dev], resources: [workflows], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [neptune.awscc.windlass.dev], resources: [dbclusterparametergroups, dbclusters, dbinstances, dbparametergroups, dbsubnetgroups, eventsubscriptions, globalclusters], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [neptunegraph.awscc.windlass.dev], resources: [graphs, graphsnapshots, privategraphendpoints], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [networkfirewall.awscc.windlass.dev], resources: [containerassociations, firewallpolicies, firewalls, loggingconfigurations, rulegroups, tlsinspectionconfigurations, vpcendpointassociations], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [networkflowmonitor.awscc.windlass.dev], resources: [monitors, scopes], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [networkmanager.awscc.windlass.dev], resources: [connectattachments, connectpeers, corenetworkprefixlistassociations, corenetworks, customergatewayassociations, devices, directconnectgatewayattachments, globalnetworks, linkassociations, links, sites, sitetositevpnattachments, transitgatewaypeerings, transitgatewayregistrations, transitgatewayroutetableattachments, vpcattachments], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [networkmonitor.awscc.windlass.dev], resources: [monitors], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [networksecuritymanager.awscc.windlass.dev], resources: [deployments, rules, scopes, templates], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [notifications.awscc.windlass.dev], resources: [channelassociations, eventrules, managednotificationaccountcontactassociations, managednotificationadditionalchannelassociations, notificationconfigurations, notificationhubs, organizationalunitassociations], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [notificationscontacts.awscc.windlass.dev], resources: [emailcontacts], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [novaact.awscc.windlass.dev], resources: [workflowdefinitions], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [oam.awscc.windlass.dev], resources: [links, sinks], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [observabilityadmin.awscc.windlass.dev], resources: [datasetintegrations, organizationcentralizationrules, organizationtelemetryrules, s3tableintegrations, telemetryenrichments, telemetrypipelineses, telemetryrules], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [odb.awscc.windlass.dev], resources: [cloudautonomousvmclusters, cloudexadatainfrastructures, cloudvmclusters, odbnetworks, odbpeeringconnections], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [omics.awscc.windlass.dev], resources: [annotationstores, configurations, referencestores, runcaches, rungroups, sequencestores, variantstores, workflows, workflowversions], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [opensearch.awscc.windlass.dev], resources: [datasources], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [opensearchserverless.awscc.windlass.dev], resources: [accesspolicies, collectiongroups, collectionindexes, collections, indexes, lifecyclepolicies, securityconfigs, securitypolicies, vpcendpoints], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [opensearchservice.awscc.windlass.dev], resources: [applications, domains], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [organizations.awscc.windlass.dev], resources: [accounts, organizationalunits, organizations, policies, resourcepolicies], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [osis.awscc.windlass.dev], resources: [pipelines], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [outposts.awscc.windlass.dev], resources: [outposts, sites], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [panorama.awscc.windlass.dev], resources: [applicationinstances, packages, packageversions], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [paymentcryptography.awscc.windlass.dev], resources: [aliases, keys], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [pcaconnectorad.awscc.windlass.dev], resources: [connectors, directoryregistrations, serviceprincipalnames, templategroupaccesscontrolentries, templates], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [pcaconnectorscep.awscc.windlass.dev], resources: [challenges, connectors], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [pcs.awscc.windlass.dev], resources: [clusters, computenodegroups, queues], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [personalize.awscc.windlass.dev], resources: [datasetgroups, datasets, eventtrackers, filters, metricattributions, schemas, solutions], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [pi.awscc.windlass.dev], resources: [perfreportses], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [pinpoint.awscc.windlass.dev], resources: [inapptemplates], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [pipes.awscc.windlass.dev], resources: [pipes], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [pricingplanmanager.awscc.windlass.dev], resources: [subscriptions], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [proton.awscc.windlass.dev], resources: [environmentaccountconnections, environmenttemplates, servicetemplates], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [qbusiness.awscc.windlass.dev], resources: [applications, dataaccessors, datasources, indexes, permissions, plugins, retrievers, webexperiences], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [qldb.awscc.windlass.dev], resources: [streams], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [quicksight.awscc.windlass.dev], resources: [actionconnectors, agents, analysises, approvalpolicies, customizations, custompermissionses, dashboards, datasets, datasources, dlpsettings, flows, folders, knowledgebases, limitsprofiles, oauthclientapplications, refreshschedules, spaces, templates, themes, topics, topicv2s, vpcconnections], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [ram.awscc.windlass.dev], resources: [permissionassociations, permissions, principalassociations, resourceassociations, resourceshares, sourceassociations], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [rbin.awscc.windlass.dev], resources: [rules], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [rds.awscc.windlass.dev], resources: [clustersnapshots, customdbengineversions, dbclusterparametergroups, dbparametergroups, dbproxies, dbproxyendpoints, dbproxytargetgroups, dbshardgroups, dbsnapshots, dbsubnetgroups, eventsubscriptions, globalclusters, integrations, optiongroups], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [redshift.awscc.windlass.dev], resources: [clusterparametergroups, clusters, clustersubnetgroups, endpointaccesses, endpointauthorizations, eventsubscriptions, integrations, qev2idcapplications, redshiftidcapplications, scheduledactions, snapshotcopygrants, snapshots, snapshotschedules, usagelimits], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [redshiftserverless.awscc.windlass.dev], resources: [namespaces, snapshots, workgroups], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [refactorspaces.awscc.windlass.dev], resources: [applications, environments, routes, services], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [rekognition.awscc.windlass.dev], resources: [collections, datasets, projects, streamprocessors], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [resiliencehub.awscc.windlass.dev], resources: [apps, resiliencypolicies], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [resiliencehubv2.awscc.windlass.dev], resources: [policies, servicefunctions, services, systems, userjourneys], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [resourceexplorer2.awscc.windlass.dev], resources: [defaultviewassociations, indexes, views], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [resourcegroups.awscc.windlass.dev], resources: [groups, tagsynctasks], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [robomaker.awscc.windlass.dev], resources: [fleets, robotapplications, robotapplicationversions, robots, simulationapplications, simulationapplicationversions], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [rolesanywhere.awscc.windlass.dev], resources: [crls, profiles, trustanchors], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [route53.awscc.windlass.dev], resources: [cidrcollections, delegationsets, dnssecs, healthchecks, keysigningkeys, queryloggingconfigs, trafficpolicies, trafficpolicyinstances], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [route53globalresolver.awscc.windlass.dev], resources: [accesssources, accesstokens, dnsviews, firewalldomainlists, firewallrules, globalresolvers, hostedzoneassociations], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [route53profiles.awscc.windlass.dev], resources: [profileassociations, profileresourceassociations, profiles], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [route53recoverycontrol.awscc.windlass.dev], resources: [clusters, controlpanels, routingcontrols, safetyrules], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [route53recoveryreadiness.awscc.windlass.dev], resources: [cells, readinesschecks, recoverygroups, resourcesets], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [route53resolver.awscc.windlass.dev], resources: [firewalldomainlists, firewallrulegroupassociations, firewallrulegroups, outpostresolvers, resolverconfigs, resolverdnssecconfigs, resolverendpoints, resolverqueryloggingconfigassociations, resolverqueryloggingconfigs, resolverruleassociations, resolverrules], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [rtbfabric.awscc.windlass.dev], resources: [inboundexternallinks, linkroutingrules, links, outboundexternallinks, requestergateways, respondergateways], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [rum.awscc.windlass.dev], resources: [appmonitors], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [s3.awscc.windlass.dev], resources: [accessgrants, accessgrantsinstances, accessgrantslocations, accesspoints, bucketpolicies, multiregionaccesspointpolicies, multiregionaccesspoints, storagelenses, storagelensgroups], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [s3express.awscc.windlass.dev], resources: [accesspoints, bucketpolicies, directorybuckets], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [s3files.awscc.windlass.dev], resources: [accesspoints, filesystempolicies, filesystems, mounttargets], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [s3objectlambda.awscc.windlass.dev], resources: [accesspointpolicies, accesspoints], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [s3outposts.awscc.windlass.dev], resources: [accesspoints, bucketpolicies, buckets, endpoints], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [s3tables.awscc.windlass.dev], resources: [namespaces, tablebucketpolicies, tablebuckets, tablepolicies, tables], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [s3vectors.awscc.windlass.dev], resources: [indexes, vectorbucketpolicies, vectorbuckets], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [sagemaker.awscc.windlass.dev], resources: [actions, aiworkloadconfigs, algorithms, appimageconfigs, apps, artifacts, clusters, clusterschedulerconfigs, coderepositories, contexts, dataqualityjobdefinitions, devicefleets, devices, domains, endpointconfigs, endpoints, experiments, featuregroups, hubs, humantaskuis, images, imageversions, inferencecomponents, inferenceexperiments, mlflowapps, mlflowtrackingservers, modelbiasjobdefinitions, modelcards, modelexplainabilityjobdefinitions, modelpackagegroups, modelpackages, modelqualityjobdefinitions, models, monitoringschedules, notebookinstancelifecycleconfigs, notebookinstances, partnerapps, pipelines, processingjobs, projects, spaces, studiolifecycleconfigs, trialcomponents, userprofiles, workforces, workteams], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [scheduler.awscc.windlass.dev], resources: [schedulegroups, schedules], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [scn.awscc.windlass.dev], resources: [dataintegrationflows, datasets, namespaces], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [sdb.awscc.windlass.dev], resources: [domains], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [secretsmanager.awscc.windlass.dev], resources: [resourcepolicies, rotationschedules, secrettargetattachments], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [securityagent.awscc.windlass.dev], resources: [agentspaces, applications, artifacts, pentests, securityrequirementpacks, targetdomains], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [securityhub.awscc.windlass.dev], resources: [aggregatorv2s, automationrules, automationrulev2s, configurationpolicies, connectors, connectorv2s, delegatedadmins, findingaggregators, hubs, hubv2s, insights, organizationconfigurations, policyassociations, productsubscriptions, securitycontrols, standards], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [securitylake.awscc.windlass.dev], resources: [awslogsources, datalakes, subscribernotifications, subscribers], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [serverlessrepo.awscc.windlass.dev], resources: [applications], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [servicecatalog.awscc.windlass.dev], resources: [acceptedportfolioshares, cloudformationproducts, cloudformationprovisionedproducts, launchnotificationconstraints, launchroleconstraints, launchtemplateconstraints, portfolioprincipalassociations, portfolioproductassociations, portfolios, portfolioshares, resourceupdateconstraints, serviceactionassociations, serviceactions, stacksetconstraints, tagoptionassociations, tagoptions], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [servicecatalogappregistry.awscc.windlass.dev], resources: [applications, attributegroupassociations, attributegroups, resourceassociations], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [servicediscovery.awscc.windlass.dev], resources: [httpnamespaces, instances, privatednsnamespaces, publicdnsnamespaces, services], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [ses.awscc.windlass.dev], resources: [configurationseteventdestinations, configurationsets, contactlists, customverificationemailtemplates, dedicatedippools, emailidentities, emailidentitycertificates, mailmanageraddoninstances, mailmanageraddonsubscriptions, mailmanageraddresslists, mailmanagerarchives, mailmanageringresspoints, mailmanagerrelays, mailmanagerrulesets, mailmanagertrafficpolicies, multiregionendpoints, receiptfilters, receiptrules, receiptrulesets, templates, tenants, vdmattributeses], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [shield.awscc.windlass.dev], resources: [drtaccesses, proactiveengagements, protectiongroups, protections], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [signer.awscc.windlass.dev], resources: [profilepermissions, signingprofiles], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [simspaceweaver.awscc.windlass.dev], resources: [simulations], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [smsvoice.awscc.windlass.dev], resources: [configurationsets, optoutlists, phonenumbers, pools, protectconfigurations, registrationattachments, registrations, resourcepolicies, senderids, verifieddestinationnumbers], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [sns.awscc.windlass.dev], resources: [subscriptions, topicinlinepolicies, topics], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [sqs.awscc.windlass.dev], resources: [queueinlinepolicies], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [ssm.awscc.windlass.dev], resources: [associations, cloudconnectors, documents, maintenancewindows, maintenancewindowtargets, maintenancewindowtasks, opsitems, parameters, patchbaselines, resourcedatasyncs, resourcepolicies, servicesettings], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [ssmcontacts.awscc.windlass.dev], resources: [contactchannels, contacts, plans, rotations], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [ssmguiconnect.awscc.windlass.dev], resources: [preferenceses], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [ssmincidents.awscc.windlass.dev], resources: [replicationsets, responseplans], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [ssmquicksetup.awscc.windlass.dev], resources: [configurationmanagers, lifecycleautomations], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [sso.awscc.windlass.dev], resources: [applicationassignments, applications, assignments, instanceaccesscontrolattributeconfigurations, instances, permissionsets], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [stepfunctions.awscc.windlass.dev], resources: [activities, statemachinealiases, statemachines, statemachineversions], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [storagegateway.awscc.windlass.dev], resources: [tapepools, tapes, volumes], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [supportapp.awscc.windlass.dev], resources: [accountaliases, slackchannelconfigurations, slackworkspaceconfigurations], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [supportauthz.awscc.windlass.dev], resources: [supportpermits], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [synthetics.awscc.windlass.dev], resources: [canaries, groups], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [systemsmanagersap.awscc.windlass.dev], resources: [applications], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [textract.awscc.windlass.dev], resources: [adapters], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [timestream.awscc.windlass.dev], resources: [databases, influxdbclusters, influxdbinstances, scheduledqueries, tables], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [transcribe.awscc.windlass.dev], resources: [callanalyticscategories, medicalvocabularies, vocabularies, vocabularyfilters], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [transfer.awscc.windlass.dev], resources: [agreements, certificates, connectors, hostkeys, profiles, servers, users, webapps, workflows], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [translate.awscc.windlass.dev], resources: [paralleldatas, terminologies], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [uxc.awscc.windlass.dev], resources: [accountcustomizations], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [verifiedpermissions.awscc.windlass.dev], resources: [identitysources, policies, policystorealiases, policystores, policytemplates], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [voiceid.awscc.windlass.dev], resources: [domains], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [vpclattice.awscc.windlass.dev], resources: [accesslogsubscriptions, authpolicies, domainverifications, listeners, resourceconfigurations, resourcegateways, resourcepolicies, rules, servicenetworkresourceassociations, servicenetworks, servicenetworkserviceassociations, servicenetworkvpcassociations, services, targetgroups], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [wafv2.awscc.windlass.dev], resources: [ipsets, loggingconfigurations, regexpatternsets, rulegroups, webaclassociations, webacls], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [wellarchitected.awscc.windlass.dev], resources: [agentcontexts, agentgoals, agentprofiles, lenses, profiles, reviewtemplates, workloads], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [wickr.awscc.windlass.dev], resources: [networks], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [wisdom.awscc.windlass.dev], resources: [aiagents, aiagentversions, aiguardrails, aiguardrailversions, aiprompts, aipromptversions, assistantassociations, assistants, contentassociations, contents, knowledgebases, messagetemplates, messagetemplateversions, quickresponses], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [workspaces.awscc.windlass.dev], resources: [connectionaliases, workspaceipgroups, workspaces, workspacespools], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [workspacesinstances.awscc.windlass.dev], resources: [volumeassociations, volumes, workspaceinstances], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [workspacesthinclient.awscc.windlass.dev], resources: [environments], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [workspacesweb.awscc.windlass.dev], resources: [browsersettingses, dataprotectionsettingses, identityproviders, ipaccesssettingses, networksettingses, portals, sessionloggers, truststores, useraccessloggingsettingses, usersettingses], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
  - {apiGroups: [xray.awscc.windlass.dev], resources: [groups, resourcepolicies, samplingrules, transactionsearchconfigs], verbs: [get, list, watch, create, update, patch, delete, deletecollection]}
---
# `kubectl get windlass` lists these cluster-scoped kinds too, and no RoleBinding can allow that.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: windlass-view-configs
  labels:
    app.kubernetes.io/name: windlass
    app.kubernetes.io/part-of: windlass
rules:
  - apiGroups: [aws.windlass.dev]
    resources: [providerconfigs]
    verbs: [get, list, watch]
  - apiGroups: [azure.windlass.dev]
    resources: [providerconfigs]
    verbs: [get, list, watch]
  - apiGroups: [elbv2.aws.windlass.dev]
    resources: [ingressclassparams]
    verbs: [get, list, watch]
  - apiGroups: [pkg.windlass.dev]
    resources: [providers]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: windlass
  labels:
    app.kubernetes.io/name: windlass
    app.kubernetes.io/part-of: windlass
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: windlass}
subjects:
  - kind: ServiceAccount
    name: "windlass"
    namespace: "windlass-system"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: windlass-lease
  namespace: "windlass-system"
  labels:
    app.kubernetes.io/name: windlass
    app.kubernetes.io/part-of: windlass
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames:
      - windlass
    verbs: [list, watch, update]
  # RBAC cannot limit a create by name. get shows whether a shard, perhaps a removed one, still works.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: windlass-lease
  namespace: "windlass-system"
  labels:
    app.kubernetes.io/name: windlass
    app.kubernetes.io/part-of: windlass
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: windlass-lease}
subjects:
  - kind: ServiceAccount
    name: "windlass"
    namespace: "windlass-system"
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: windlass
  namespace: "windlass-system"
  labels:
    app.kubernetes.io/name: windlass
    app.kubernetes.io/part-of: windlass
spec:
  replicas: 2
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels:
      app.kubernetes.io/name: windlass
  template:
    metadata:
      labels:
        app.kubernetes.io/name: windlass
        app.kubernetes.io/part-of: windlass
    spec:
      serviceAccountName: "windlass"
      # A call in flight has 20 s to finish, and the Lease is released after it.
      terminationGracePeriodSeconds: 45
      containers:
        - name: windlass
          image: "windlass:0.1.0"
          imagePullPolicy: IfNotPresent
          args:
            - run
            - --namespace=windlass-system
            - --sweep=15s
            - --listen=:8080
            - --log-format=text
          ports:
            - {name: http, containerPort: 8080}
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            timeoutSeconds: 5
            periodSeconds: 5
          terminationMessagePolicy: FallbackToLogsOnError
          resources:
            limits:
              memory: 512Mi
            requests:
              cpu: 50m
              memory: 128Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
            readOnlyRootFilesystem: true
      securityContext:
        fsGroup: 65532
        runAsGroup: 65532
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: windlass
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: windlass
