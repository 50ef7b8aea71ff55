# What `windlass plan`, `status` and `import` read in a cluster. It gives no Kubernetes Secret and no write.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: windlass-planner}
rules:
  - apiGroups:
      - aws.windlass.dev
      - acm.aws.windlass.dev
      - autoscaling.aws.windlass.dev
      - ec2.aws.windlass.dev
      - eks.aws.windlass.dev
      - elbv2.aws.windlass.dev
      - events.aws.windlass.dev
      - iam.aws.windlass.dev
      - kms.aws.windlass.dev
      - rds.aws.windlass.dev
      - route53.aws.windlass.dev
      - s3.aws.windlass.dev
      - secretsmanager.aws.windlass.dev
      - sqs.aws.windlass.dev
      - pkg.windlass.dev
      - azure.windlass.dev
      - storage.azure.windlass.dev
      - elbv2.k8s.aws
    resources: ["*"]
    verbs: [get, list, watch]
  - {apiGroups: [""], resources: [namespaces, services, nodes, pods, events], verbs: [get, list, watch]}
  - {apiGroups: [networking.k8s.io], resources: [ingresses, ingressclasses], verbs: [list, watch]}
  - {apiGroups: [discovery.k8s.io], resources: [endpointslices], verbs: [list]}
  - {apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], verbs: [get]}
  - resources: ["*"]
    verbs: [get, list, watch]
    apiGroups: [ # Those of Cloud Control's types. ./dev generate writes this list.
      accessanalyzer.awscc.windlass.dev, accountaccess.awscc.windlass.dev, acmpca.awscc.windlass.dev,
      agentregistry.awscc.windlass.dev, aiops.awscc.windlass.dev, amazonmq.awscc.windlass.dev,
      amplify.awscc.windlass.dev, amplifyuibuilder.awscc.windlass.dev, apigateway.awscc.windlass.dev,
      apigatewayv2.awscc.windlass.dev, appconfig.awscc.windlass.dev, appflow.awscc.windlass.dev,
      appintegrations.awscc.windlass.dev, applicationautoscaling.awscc.windlass.dev,
      applicationinsights.awscc.windlass.dev, applicationsignals.awscc.windlass.dev, apprunner.awscc.windlass.dev,
      appstream.awscc.windlass.dev, appsync.awscc.windlass.dev, apptest.awscc.windlass.dev, aps.awscc.windlass.dev,
      arcregionswitch.awscc.windlass.dev, arczonalshift.awscc.windlass.dev, athena.awscc.windlass.dev,
      auditmanager.awscc.windlass.dev, autoscaling.awscc.windlass.dev, awsexternalanthropic.awscc.windlass.dev,
      b2bi.awscc.windlass.dev, backup.awscc.windlass.dev, backupgateway.awscc.windlass.dev,
      batch.awscc.windlass.dev, bcm.awscc.windlass.dev, bcmdataexports.awscc.windlass.dev,
      bcmpricingcalculator.awscc.windlass.dev, bedrock.awscc.windlass.dev, bedrockagentcore.awscc.windlass.dev,
      bedrockmantle.awscc.windlass.dev, billing.awscc.windlass.dev, billingconductor.awscc.windlass.dev,
      braket.awscc.windlass.dev, budgets.awscc.windlass.dev, cases.awscc.windlass.dev, cassandra.awscc.windlass.dev,
      ce.awscc.windlass.dev, certificatemanager.awscc.windlass.dev, chatbot.awscc.windlass.dev,
      chime.awscc.windlass.dev, cleanrooms.awscc.windlass.dev, cleanroomsml.awscc.windlass.dev,
      cloud9.awscc.windlass.dev, cloudformation.awscc.windlass.dev, cloudfront.awscc.windlass.dev,
      cloudhsm.awscc.windlass.dev, cloudtrail.awscc.windlass.dev, cloudwatch.awscc.windlass.dev,
      codeartifact.awscc.windlass.dev, codebuild.awscc.windlass.dev, codecommit.awscc.windlass.dev,
      codeconnections.awscc.windlass.dev, codedeploy.awscc.windlass.dev, codeguruprofiler.awscc.windlass.dev,
      codegurureviewer.awscc.windlass.dev, codepipeline.awscc.windlass.dev, codestarconnections.awscc.windlass.dev,
      codestarnotifications.awscc.windlass.dev, cognito.awscc.windlass.dev, comprehend.awscc.windlass.dev,
      computeoptimizer.awscc.windlass.dev, config.awscc.windlass.dev, connect.awscc.windlass.dev,
      connectcampaigns.awscc.windlass.dev, connectcampaignsv2.awscc.windlass.dev, controltower.awscc.windlass.dev,
      cur.awscc.windlass.dev, customerprofiles.awscc.windlass.dev, databrew.awscc.windlass.dev,
      dataexchange.awscc.windlass.dev, datapipeline.awscc.windlass.dev, datasync.awscc.windlass.dev,
      datazone.awscc.windlass.dev, dax.awscc.windlass.dev, deadline.awscc.windlass.dev,
      detective.awscc.windlass.dev, devopsagent.awscc.windlass.dev, devopsguru.awscc.windlass.dev,
      directconnect.awscc.windlass.dev, directoryservice.awscc.windlass.dev, dlm.awscc.windlass.dev,
      dms.awscc.windlass.dev, docdb.awscc.windlass.dev, docdbelastic.awscc.windlass.dev, drs.awscc.windlass.dev,
      dsql.awscc.windlass.dev, dynamodb.awscc.windlass.dev, ec2.awscc.windlass.dev, ecr.awscc.windlass.dev,
      ecs.awscc.windlass.dev, efs.awscc.windlass.dev, eks.awscc.windlass.dev, elasticache.awscc.windlass.dev,
      elasticbeanstalk.awscc.windlass.dev, elasticloadbalancing.awscc.windlass.dev,
      elasticloadbalancingv2.awscc.windlass.dev, elementalinference.awscc.windlass.dev, emr.awscc.windlass.dev,
      emrcontainers.awscc.windlass.dev, emrserverless.awscc.windlass.dev, entityresolution.awscc.windlass.dev,
      events.awscc.windlass.dev, eventschemas.awscc.windlass.dev, eventsv2.awscc.windlass.dev,
      evidently.awscc.windlass.dev, evs.awscc.windlass.dev, finspace.awscc.windlass.dev, fis.awscc.windlass.dev,
      fms.awscc.windlass.dev, forecast.awscc.windlass.dev, frauddetector.awscc.windlass.dev, fsx.awscc.windlass.dev,
      gamelift.awscc.windlass.dev, globalaccelerator.awscc.windlass.dev, glue.awscc.windlass.dev,
      grafana.awscc.windlass.dev, greengrassv2.awscc.windlass.dev, groundstation.awscc.windlass.dev,
      guardduty.awscc.windlass.dev, healthagent.awscc.windlass.dev, healthimaging.awscc.windlass.dev,
      healthlake.awscc.windlass.dev, iam.awscc.windlass.dev, identitystore.awscc.windlass.dev,
      imagebuilder.awscc.windlass.dev, inspector.awscc.windlass.dev, inspectorv2.awscc.windlass.dev,
      interconnect.awscc.windlass.dev, internetmonitor.awscc.windlass.dev, invoicing.awscc.windlass.dev,
      iot.awscc.windlass.dev, iotanalytics.awscc.windlass.dev, iotcoredeviceadvisor.awscc.windlass.dev,
      iotevents.awscc.windlass.dev, iotfleetwise.awscc.windlass.dev, iotsecuretunneling.awscc.windlass.dev,
      iotsitewise.awscc.windlass.dev, iottwinmaker.awscc.windlass.dev, iotwireless.awscc.windlass.dev,
      ivs.awscc.windlass.dev, ivschat.awscc.windlass.dev, kafkaconnect.awscc.windlass.dev,
      kendra.awscc.windlass.dev, kendraranking.awscc.windlass.dev, kinesis.awscc.windlass.dev,
      kinesisanalyticsv2.awscc.windlass.dev, kinesisfirehose.awscc.windlass.dev, kinesisvideo.awscc.windlass.dev,
      kms.awscc.windlass.dev, lakeformation.awscc.windlass.dev, lambda.awscc.windlass.dev,
      launchwizard.awscc.windlass.dev, lex.awscc.windlass.dev, licensemanager.awscc.windlass.dev,
      lightsail.awscc.windlass.dev, location.awscc.windlass.dev, logs.awscc.windlass.dev,
      lookoutequipment.awscc.windlass.dev, lookoutvision.awscc.windlass.dev, m2.awscc.windlass.dev,
      macie.awscc.windlass.dev, managedblockchain.awscc.windlass.dev, mediaconnect.awscc.windlass.dev,
      mediaconvert.awscc.windlass.dev, medialive.awscc.windlass.dev, mediapackage.awscc.windlass.dev,
      mediapackagev2.awscc.windlass.dev, mediatailor.awscc.windlass.dev, memorydb.awscc.windlass.dev,
      mgn.awscc.windlass.dev, mpa.awscc.windlass.dev, msk.awscc.windlass.dev, mwaa.awscc.windlass.dev,
      mwaaserverless.awscc.windlass.dev, neptune.awscc.windlass.dev, neptunegraph.awscc.windlass.dev,
      networkfirewall.awscc.windlass.dev, networkflowmonitor.awscc.windlass.dev, networkmanager.awscc.windlass.dev,
      networkmonitor.awscc.windlass.dev, networksecuritymanager.awscc.windlass.dev,
      notifications.awscc.windlass.dev, notificationscontacts.awscc.windlass.dev, novaact.awscc.windlass.dev,
      oam.awscc.windlass.dev, observabilityadmin.awscc.windlass.dev, odb.awscc.windlass.dev,
      omics.awscc.windlass.dev, opensearch.awscc.windlass.dev, opensearchserverless.awscc.windlass.dev,
      opensearchservice.awscc.windlass.dev, organizations.awscc.windlass.dev, osis.awscc.windlass.dev,
      outposts.awscc.windlass.dev, panorama.awscc.windlass.dev, paymentcryptography.awscc.windlass.dev,
      pcaconnectorad.awscc.windlass.dev, pcaconnectorscep.awscc.windlass.dev, pcs.awscc.windlass.dev,
      personalize.awscc.windlass.dev, pi.awscc.windlass.dev, pinpoint.awscc.windlass.dev, pipes.awscc.windlass.dev,
      pricingplanmanager.awscc.windlass.dev, proton.awscc.windlass.dev, qbusiness.awscc.windlass.dev,
      qldb.awscc.windlass.dev, quicksight.awscc.windlass.dev, ram.awscc.windlass.dev, rbin.awscc.windlass.dev,
      rds.awscc.windlass.dev, redshift.awscc.windlass.dev, redshiftserverless.awscc.windlass.dev,
      refactorspaces.awscc.windlass.dev, rekognition.awscc.windlass.dev, resiliencehub.awscc.windlass.dev,
      resiliencehubv2.awscc.windlass.dev, resourceexplorer2.awscc.windlass.dev, resourcegroups.awscc.windlass.dev,
      robomaker.awscc.windlass.dev, rolesanywhere.awscc.windlass.dev, route53.awscc.windlass.dev,
      route53globalresolver.awscc.windlass.dev, route53profiles.awscc.windlass.dev,
      route53recoverycontrol.awscc.windlass.dev, route53recoveryreadiness.awscc.windlass.dev,
      route53resolver.awscc.windlass.dev, rtbfabric.awscc.windlass.dev, rum.awscc.windlass.dev,
      s3.awscc.windlass.dev, s3express.awscc.windlass.dev, s3files.awscc.windlass.dev,
      s3objectlambda.awscc.windlass.dev, s3outposts.awscc.windlass.dev, s3tables.awscc.windlass.dev,
      s3vectors.awscc.windlass.dev, sagemaker.awscc.windlass.dev, scheduler.awscc.windlass.dev,
      scn.awscc.windlass.dev, sdb.awscc.windlass.dev, secretsmanager.awscc.windlass.dev,
      securityagent.awscc.windlass.dev, securityhub.awscc.windlass.dev, securitylake.awscc.windlass.dev,
      serverlessrepo.awscc.windlass.dev, servicecatalog.awscc.windlass.dev,
      servicecatalogappregistry.awscc.windlass.dev, servicediscovery.awscc.windlass.dev, ses.awscc.windlass.dev,
      shield.awscc.windlass.dev, signer.awscc.windlass.dev, simspaceweaver.awscc.windlass.dev,
      smsvoice.awscc.windlass.dev, sns.awscc.windlass.dev, sqs.awscc.windlass.dev, ssm.awscc.windlass.dev,
      ssmcontacts.awscc.windlass.dev, ssmguiconnect.awscc.windlass.dev, ssmincidents.awscc.windlass.dev,
      ssmquicksetup.awscc.windlass.dev, sso.awscc.windlass.dev, stepfunctions.awscc.windlass.dev,
      storagegateway.awscc.windlass.dev, supportapp.awscc.windlass.dev, supportauthz.awscc.windlass.dev,
      synthetics.awscc.windlass.dev, systemsmanagersap.awscc.windlass.dev, textract.awscc.windlass.dev,
      timestream.awscc.windlass.dev, transcribe.awscc.windlass.dev, transfer.awscc.windlass.dev,
      translate.awscc.windlass.dev, uxc.awscc.windlass.dev, verifiedpermissions.awscc.windlass.dev,
      voiceid.awscc.windlass.dev, vpclattice.awscc.windlass.dev, wafv2.awscc.windlass.dev,
      wellarchitected.awscc.windlass.dev, wickr.awscc.windlass.dev, wisdom.awscc.windlass.dev,
      workspaces.awscc.windlass.dev, workspacesinstances.awscc.windlass.dev,
      workspacesthinclient.awscc.windlass.dev, workspacesweb.awscc.windlass.dev, xray.awscc.windlass.dev]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: windlass-planner}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: windlass-planner}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: Group, name: windlass-planners}]
---
# The operator's flags, its Lease, and the last good rules of each Ingress.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: windlass-planner, namespace: windlass-system}
rules:
  - {apiGroups: [apps], resources: [deployments], verbs: [list]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get]}
  - {apiGroups: [""], resources: [configmaps], verbs: [list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: windlass-planner, namespace: windlass-system}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: windlass-planner}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: Group, name: windlass-planners}]
