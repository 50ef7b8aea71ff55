{{- $name := .Release.Name }}
{{ include "platform.object" (list $ "iam" "Role" "cluster") }}
  forProvider:
    tags: {{ toJson (.Values.tags | default dict) }}
    {{- /* Auto Mode's rights stay while autoMode is false, because EKS needs them to remove what it has made. */}}
    {{- if kindIs "bool" .Values.autoMode }}
    assumeRolePolicy: |
      {"Version": "2012-10-17", "Statement": [
        {"Effect": "Allow", "Principal": {"Service": "eks.amazonaws.com"}, "Action": ["sts:AssumeRole", "sts:TagSession"]}]}
    awsManagedPolicies:
      [AmazonEKSClusterPolicy, AmazonEKSBlockStoragePolicy, AmazonEKSComputePolicy, AmazonEKSLoadBalancingPolicy, AmazonEKSNetworkingPolicy]
    {{- else }}
    trust: {services: [eks.amazonaws.com]}
    awsManagedPolicies: [AmazonEKSClusterPolicy]
    {{- end }}
    {{- if .Values.createKmsKey }}
    policyArnRefs: [{name: {{ $name }}-cluster-key}]
    {{- end }}
{{ include "platform.object" (list $ "eks" "Cluster") }}
  writeConnectionSecretToRef: {name: {{ $name }}-cluster}
  {{ include "platform.regional" $ }}
    version: {{ quote .Values.kubernetesVersion }}
    roleArnRef: {name: {{ $name }}-cluster}
    vpcConfig:
      {{- include "platform.privateSubnets" (list $ .Values.zones) | nindent 6 }}
      endpointPrivateAccess: true
      endpointPublicAccess: {{ not (empty .Values.publicAccessCidrs) }}
      {{- with .Values.publicAccessCidrs }}
      publicAccessCidrs: {{ toJson . }}
      {{- end }}
    accessConfig: {authenticationMode: API, bootstrapClusterCreatorAdminPermissions: false}
    logging: {{ toJson (.Values.logging | default list) }}
    {{- if kindIs "bool" .Values.deletionProtection }}
    deletionProtection: {{ .Values.deletionProtection }}
    {{- end }}
    forceDestroy: {{ .Values.forceDestroy | default false }}
    {{- with .Values.kmsKeyArn }}
    encryptionConfig: {keyArn: {{ quote . }}}
    {{- end }}
    {{- if .Values.createKmsKey }}
    encryptionConfig: {keyArnRef: {name: {{ quote $name }}}}
    {{- end }}
    {{- if include "platform.isIpv6Cluster" $ }}
    kubernetesNetworkConfig: {ipFamily: ipv6}
    {{- end }}
    {{- if .Values.autoMode }}
    autoMode: {enabled: true, nodePools: [general-purpose, system], nodeRoleArnRef: {name: {{ $name }}-auto-nodes}}
    {{- else if kindIs "bool" .Values.autoMode }}
    autoMode: {enabled: false}
    {{- end }}
{{ include "platform.object" (list $ "iam" "OpenIDConnectProvider") }}
  forProvider:
    tags: {{ toJson (.Values.tags | default dict) }}
    urlRef: {name: {{ quote $name }}}
    clientIds: [sts.amazonaws.com]

{{- range $key, $rule := .Values.securityGroupRules }}
{{ include "platform.object" (list $ "ec2" "SecurityGroupRule" $key) }}
  {{ include "platform.regional" $ }}
    securityGroupIdRef: {kind: Cluster, name: {{ quote $name }}}
    {{- toYaml $rule | nindent 4 }}
{{- end }}

{{- /* Named by a hash, since an entry's principal cannot change and the list's order can. */}}
{{- range .Values.admins }}
{{ include "platform.object" (list $ "eks" "AccessEntry" "admin" (sha256sum . | trunc 8)) }}
  {{ include "platform.regional" $ }}
    clusterNameRef: {name: {{ quote $name }}}
    principalArn: {{ quote . }}
    accessPolicies: [{name: AmazonEKSClusterAdminPolicy, scope: {type: cluster}}]
{{- end }}
