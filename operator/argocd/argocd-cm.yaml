# Teaches Argo CD the health of every Windlass kind, and adds pause, resume and reconcile actions:
#   kubectl patch configmap argocd-cm -n argocd --type merge --patch-file argocd-cm.yaml
# Wildcards work only under the one key resource.customizations. If you already use that key, merge by hand.
data:
  resource.customizations: |
    "*.windlass.dev/*":
      health.lua: |
        -- It is only read, so it has no status to wait for.
        if obj.kind == "IngressClassParams" then
          return { status = "Healthy", message = "" }
        end

        local status = obj.status or {}
        local conditions = {}
        for _, condition in ipairs(status.conditions or {}) do
          conditions[condition.type] = condition
        end
        local function holds(name)
          return conditions[name] ~= nil and conditions[name].status == "True"
        end
        local function health(state, name)
          return { status = state, message = conditions[name].message or "" }
        end

        -- One Degraded reading fails a sync, so a verdict on an earlier spec must not count.
        if status.observedGeneration ~= obj.metadata.generation or conditions.Ready == nil then
          return { status = "Progressing", message = "Waiting for Windlass to see this spec" }
        end
        if conditions.Synced ~= nil and conditions.Synced.reason == "ReconcilePaused" then
          return health("Suspended", "Synced")
        end
        if holds("Stalled") then
          return health("Degraded", "Stalled")
        end
        if holds("Reconciling") then
          return health("Progressing", "Reconciling")
        end
        return health(holds("Ready") and "Healthy" or "Progressing", "Ready")
  # Actions are looked up by exact kind. ./dev generate writes the keys of the other kinds, from the CRDs.
  # with-generated-kinds.sh adds those of the Cloud Control types that are turned on.
  resource.customizations.actions.s3.aws.windlass.dev_Bucket: &actions |
    discovery.lua: |
      local paused = (obj.metadata.annotations or {})["crossplane.io/paused"] == "true"
      -- A Provider or a ProviderConfig takes no request to reconcile.
      local is_config = obj.kind == "ProviderConfig" or obj.apiVersion == "pkg.windlass.dev/v1beta1"
      return {
        pause = { disabled = paused },
        resume = { disabled = not paused },
        reconcile = { disabled = paused or is_config },
      }
    definitions:
      - name: pause
        action.lua: |
          obj.metadata.annotations = obj.metadata.annotations or {}
          obj.metadata.annotations["crossplane.io/paused"] = "true"
          return obj
      - name: resume
        action.lua: |
          -- Not removed: Lua cannot tell an emptied map from an empty list.
          obj.metadata.annotations["crossplane.io/paused"] = "false"
          return obj
      - name: reconcile
        action.lua: |
          local os = require("os")
          obj.metadata.annotations = obj.metadata.annotations or {}
          obj.metadata.annotations["crossplane.io/reconcile-requested-at"] = os.date("!%Y-%m-%dT%H:%M:%SZ")
          return obj
  resource.customizations.actions.aws.windlass.dev_ProviderConfig: *actions
  resource.customizations.actions.elbv2.aws.windlass.dev_LoadBalancer: *actions
  resource.customizations.actions.ec2.aws.windlass.dev_VPC: *actions
  resource.customizations.actions.ec2.aws.windlass.dev_Subnet: *actions
  resource.customizations.actions.ec2.aws.windlass.dev_InternetGateway: *actions
  resource.customizations.actions.ec2.aws.windlass.dev_EgressOnlyInternetGateway: *actions
  resource.customizations.actions.ec2.aws.windlass.dev_NATGateway: *actions
  resource.customizations.actions.ec2.aws.windlass.dev_RouteTable: *actions
  resource.customizations.actions.ec2.aws.windlass.dev_SecurityGroup: *actions
  resource.customizations.actions.ec2.aws.windlass.dev_SecurityGroupRule: *actions
  resource.customizations.actions.ec2.aws.windlass.dev_LaunchTemplate: *actions
  resource.customizations.actions.autoscaling.aws.windlass.dev_AutoScalingGroup: *actions
  resource.customizations.actions.iam.aws.windlass.dev_Role: *actions
  resource.customizations.actions.iam.aws.windlass.dev_Policy: *actions
  resource.customizations.actions.iam.aws.windlass.dev_InstanceProfile: *actions
  resource.customizations.actions.iam.aws.windlass.dev_OpenIDConnectProvider: *actions
  resource.customizations.actions.kms.aws.windlass.dev_Key: *actions
  resource.customizations.actions.eks.aws.windlass.dev_Cluster: *actions
  resource.customizations.actions.eks.aws.windlass.dev_NodeGroup: *actions
  resource.customizations.actions.eks.aws.windlass.dev_FargateProfile: *actions
  resource.customizations.actions.eks.aws.windlass.dev_Addon: *actions
  resource.customizations.actions.eks.aws.windlass.dev_AccessEntry: *actions
  resource.customizations.actions.eks.aws.windlass.dev_PodIdentityAssociation: *actions
  resource.customizations.actions.secretsmanager.aws.windlass.dev_Secret: *actions
  resource.customizations.actions.route53.aws.windlass.dev_Zone: *actions
  resource.customizations.actions.route53.aws.windlass.dev_Record: *actions
  resource.customizations.actions.acm.aws.windlass.dev_Certificate: *actions
  resource.customizations.actions.sqs.aws.windlass.dev_Queue: *actions
  resource.customizations.actions.events.aws.windlass.dev_Rule: *actions
  resource.customizations.actions.rds.aws.windlass.dev_DBInstance: *actions
  resource.customizations.actions.rds.aws.windlass.dev_DBCluster: *actions
  resource.customizations.actions.azure.windlass.dev_ProviderConfig: *actions
  resource.customizations.actions.storage.azure.windlass.dev_Container: *actions
  resource.customizations.actions.elbv2.aws.windlass.dev_TargetGroupBinding: *actions
  resource.customizations.actions.pkg.windlass.dev_Provider: *actions
  resource.customizations.actions.aws.upbound.io_ProviderConfig: *actions
  resource.customizations.actions.s3.aws.upbound.io_Bucket: *actions
