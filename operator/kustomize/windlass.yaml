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
