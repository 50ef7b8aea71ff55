image:
  repository: windlass
  # Default: the chart's appVersion.
  tag: ""
  # As sha256:..., in place of the tag.
  digest: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

crds:
  # Installs and upgrades the CRDs. The chart never deletes one.
  install: true
  # Such as [s3]. A service is the first label of a kind's API group. Empty means all.
  services: []
  # Cloud Control types, such as [AWS::DynamoDB::Table, "AWS::SNS::*"]. A Job installs and upgrades their CRDs, under
  # rights that exist only while it runs. Removing a type here leaves its CRD.
  types: []

upbound:
  # Also serves Crossplane's ProviderConfig and Bucket. Refused where Crossplane has installed them.
  enabled: false

# The flags of `windlass run`. --namespace is the release's.
# Empty means 1m, stretched by the read budget to 10m at most. A value is stretched only if readBudget is set too.
poll: ""
# Calls a second that polls may spend in each account. Empty means 2.
readBudget: ""
# How often bulk calls look for changed tags and missing resources, or "off".
sweep: 15s
# How long after an object's deletion Windlass waits before it deletes anything in the cloud. Empty means 10s.
deletionDelay: ""
observeOnly: false
takeOverFrom: []
leaderElection: true
logFormat: text
listen:
  # Empty means every address. The kubelet's probes come to the pod's own.
  host: ""
  port: 8080

# The EKS cluster's name. It turns on Ingresses, Services and TargetGroupBindings, with their RBAC.
clusterName: ""
loadBalancing:
  # Default: AWS_REGION, or else the region label of a node.
  region: ""
  # Default: the EKS cluster's.
  vpcId: ""
  providerConfig: default
  # The class that the annotation kubernetes.io/ingress.class must name. "" serves Ingresses with no class.
  legacyIngressClass: alb
  # Serves only the controller windlass.dev/alb and the loadBalancerClass windlass.dev/nlb.
  sideBySide: false
  claimServicesWithoutClass: false
  # Adopts the AWS Load Balancer Controller's load balancers. Stop that controller first.
  takeOver: false
  # How long an old load balancer stays after status and DNS have moved.
  handover: 5m
  # How long old targets that still run wait for a healthy new one.
  turnover: 5m

ingressClass:
  # Makes an IngressClass with the controller windlass.dev/alb.
  create: false
  name: alb
  # Also serves Ingresses that name no class.
  default: false
  # The name of an IngressClassParams in elbv2.aws.windlass.dev, which you write.
  params: ""

dns:
  # sync or upsert-only turns on records for the hosts of Ingresses and Services.
  policy: ""
  domainFilters: []
  excludeDomains: []
  zoneIdFilters: []
  # Such as {team: web}. An empty value stands for any.
  zoneTags: {}
  # public or private. Empty means both.
  zoneType: ""
  preferCname: false
  # ExternalDNS's --txt-owner-id, whose records Windlass takes over, and its other --txt flags.
  ownerId: ""
  txtPrefix: ""
  txtSuffix: ""
  txtWildcardReplacement: ""

# Adds readiness gates to new pods. If it does not answer, pods start without them.
podWebhook:
  enabled: false
  port: 9443
  # The certificate comes from one of the next two.
  certManager:
    enabled: false
    # Such as {kind: ClusterIssuer, name: internal}. Empty makes a self-signed Issuer.
    issuerRef: {}
  # A TLS Secret for windlass-webhook.NAMESPACE.svc, and the PEM of the authority that signed it.
  secretName: ""
  caBundle: ""

serviceAccount:
  create: true
  name: windlass
  # The IAM role for IRSA. Pod Identity needs no value here.
  roleArn: ""
  # The client id for Azure's workload identity. It also labels the pods for that.
  azureClientId: ""
  annotations: {}

rbac:
  create: true
  # Lets the built-in roles view, edit and admin read Windlass's kinds.
  aggregate: true
  # Lets edit and admin write the namespaced managed kinds. Every namespace editor can then do all that a
  # ProviderConfig allows, which may include creating an IAM administrator.
  aggregateWrite: false
  # The groups that may read every Provider, ProviderConfig and IngressClassParams, with their role ARNs and external ids.
  configReaders: []
  # Confines Windlass to the Secrets and ConfigMaps of these namespaces and its own. Empty means all namespaces.
  secretNamespaces: []
  # Lets Providers install, upgrade and delete CRDs. An admission policy confines that to *.awscc.windlass.dev.
  installCrds: false

# Each name gets a further Deployment, for the ProviderConfigs labelled windlass.dev/shard: NAME.
shards: []

# Of each shard. One replica works and the others stand by.
replicas: 2
podDisruptionBudget:
  enabled: true
resources:
  requests: {cpu: 50m, memory: 128Mi}
  limits: {memory: 512Mi}
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532
  seccompProfile: {type: RuntimeDefault}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}

podAnnotations: {}
podLabels: {}
priorityClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}
# Empty prefers different nodes and zones.
topologySpreadConstraints: []

extraArgs: []
# Such as [{name: RUST_LOG, value: debug}].
extraEnv: []
extraVolumes: []
extraVolumeMounts: []

# Both need the Prometheus Operator's CRDs. The labels are for your Prometheus's selectors.
podMonitor:
  enabled: false
  interval: 30s
  labels: {}
prometheusRule:
  enabled: false
  labels: {}
