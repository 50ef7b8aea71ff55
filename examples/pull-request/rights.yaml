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
      - azure.windlass.dev
      - storage.azure.windlass.dev
      - elbv2.k8s.aws
    resources: ["*"]
    verbs: [get, list, watch]
  - {apiGroups: [""], resources: [namespaces, services, nodes, pods, events], verbs: [get, list, watch]}
  - {apiGroups: [networking.k8s.io], resources: [ingresses, ingressclasses], verbs: [list, watch]}
  - {apiGroups: [discovery.k8s.io], resources: [endpointslices], verbs: [list]}
  - {apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], verbs: [get]}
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
