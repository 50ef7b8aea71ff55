{{- $name := .Release.Name }}
{{- if .Values.nodeGroups }}
{{ include "platform.object" (list $ "iam" "Role" "nodes") }}
  forProvider:
    tags: {{ toJson (.Values.tags | default dict) }}
    trust: {services: [ec2.amazonaws.com]}
    awsManagedPolicies: [AmazonEKSWorkerNodePolicy, AmazonEKS_CNI_Policy, AmazonEC2ContainerRegistryPullOnly]
    {{- /* AWS has no managed policy for what the CNI does in an IPv6 cluster. */}}
    {{- if include "platform.isIpv6Cluster" $ }}
    inlinePolicies:
      - name: cni-ipv6
        policy: |
          {"Version": "2012-10-17", "Statement": [
            {"Effect": "Allow", "Resource": "*", "Action": ["ec2:AssignIpv6Addresses", "ec2:DescribeInstanceTypes",
              "ec2:DescribeInstances", "ec2:DescribeNetworkInterfaces", "ec2:DescribeTags"]},
            {"Effect": "Allow", "Action": "ec2:CreateTags",
             "Resource": "arn:{{ hasPrefix "us-gov-" .Values.region | ternary "aws-us-gov" "aws" }}:ec2:*:*:network-interface/*"}]}
    {{- end }}
{{- end }}

{{- if kindIs "bool" .Values.autoMode }}
{{ include "platform.object" (list $ "iam" "Role" "auto-nodes") }}
  forProvider:
    tags: {{ toJson (.Values.tags | default dict) }}
    trust: {services: [ec2.amazonaws.com]}
    awsManagedPolicies: [AmazonEKSWorkerNodeMinimalPolicy, AmazonEC2ContainerRegistryPullOnly]
{{- end }}

{{- range $key, $group := .Values.nodeGroups }}
{{- $zones := $group.zones | default $.Values.zones }}
{{- range $zones }}
  {{- if not (hasKey (include "platform.zoneNumbers" $ | fromJson) .) }}
    {{- fail (printf "nodeGroups.%s.zones: %s is neither in zones nor in addedZones" $key .) }}
  {{- end }}
{{- end }}
{{ include "platform.object" (list $ "eks" "NodeGroup" $key) }}
  dependsOn:
    {{- range $zones }}
    - {kind: RouteTable, name: {{ $name }}-private-{{ . }}}
    {{- end }}
  {{ include "platform.regional" $ }}
    clusterNameRef: {name: {{ quote $name }}}
    nodeRoleArnRef: {name: {{ $name }}-nodes}
    {{- include "platform.privateSubnets" (list $ $zones) | nindent 4 }}
    version: {{ $group.version | default $.Values.kubernetesVersion | quote }}
    amiType: {{ $group.amiType | default "AL2023_x86_64_STANDARD" | quote }}
    capacityType: {{ $group.capacityType | default "ON_DEMAND" }}
    instanceTypes: {{ toJson $group.instanceTypes }}
    labels: {{ toJson ($group.labels | default dict) }}
    taints: {{ toJson ($group.taints | default list) }}
    scalingConfig: {minSize: {{ $group.minSize }}, maxSize: {{ $group.maxSize }}}
{{- end }}
