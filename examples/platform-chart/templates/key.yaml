{{- if .Values.createKmsKey }}
{{- if .Values.kmsKeyArn }}
  {{- fail "set either createKmsKey or kmsKeyArn" }}
{{- end }}
{{ include "platform.object" (list $ "kms" "Key") }}
  {{ include "platform.regional" $ }}
    description: Encrypts the data of the EKS cluster {{ .Release.Name }}
    aliases: [alias/eks/{{ .Release.Name }}]
    enableRotation: true
    {{- /* The key may go only when the cluster may. The Cluster names it, so it goes after the cluster. */}}
    forceDestroy: {{ or (.Values.forceDestroy | default false) (eq (toString .Values.deletionProtection) "false") }}
{{ include "platform.object" (list $ "iam" "Policy" "cluster-key") }}
  forProvider:
    tags: {{ toJson (.Values.tags | default dict) }}
    arnRefs:
      key: {kind: Key, name: {{ quote .Release.Name }}}
    policy: |
      {"Version": "2012-10-17", "Statement": [
        {"Effect": "Allow", "Action": ["kms:Decrypt", "kms:DescribeKey", "kms:Encrypt", "kms:ListGrants"], "Resource": "$(key)"}]}
{{- end }}
