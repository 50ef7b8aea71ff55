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

upbound:
  # Also serves Crossplane's ProviderConfig and Bucket. Refused where Crossplane has installed them.
  enabled: false

# The flags of `windlass run`. --namespace is the release's.
poll: 1m
observeOnly: false
takeOverFrom: []
leaderElection: true
logFormat: text
listen:
  # Empty means every address. The kubelet's probes come to the pod's own.
  host: ""
  port: 8080

serviceAccount:
  create: true
  name: windlass
  # The IAM role for IRSA. Pod Identity needs no value here.
  roleArn: ""
  annotations: {}

rbac:
  create: true
  # Lets view read Windlass's kinds, and edit and admin write the namespaced managed ones.
  aggregate: true
  # Confines Windlass to the Secrets of these namespaces and its own. Empty means all namespaces.
  secretNamespaces: []

# One replica works and the others stand by.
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
