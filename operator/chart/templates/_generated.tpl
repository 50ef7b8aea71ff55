{{- /* JSON: for each API group of generated kinds, the plural of each of its types. */}}
{{- define "windlass.generatedTypes" -}}
{{ .Subcharts.schemas.Files.Get "files/types.json" }}
{{- end }}

{{- /* An RBAC rule that gives `verbs` on every generated kind, and on its status too. RBAC has no wildcard for part of a group. */}}
{{- define "windlass.generatedRule" }}
  # The kinds of Cloud Control's types. A rule for a kind that is not turned on gives nothing.
  - apiGroups: [{{ include "windlass.generatedTypes" .root | fromJson | keys | sortAlpha | join ", " }}]
    resources: ["*"]
    verbs: [{{ .verbs }}]
{{- end }}

{{- /*
RBAC cannot confine `create` to some names, so this policy confines every write of CRDs by the
ServiceAccount `account`. `annotations` say when Helm and Argo CD apply it.
*/}}
{{- define "windlass.crdPolicy" -}}
{{- if not (semverCompare ">=1.30-0" .root.Capabilities.KubeVersion.Version) }}
  {{- fail (print .value " needs Kubernetes 1.30, whose admission policies confine the right to write CRDs. Install the CRDs from `windlass crds --type` instead") }}
{{- end -}}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ .name }}
  labels: {{- include "windlass.labels" . | nindent 4 }}
  annotations: {{ toJson .annotations }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [apiextensions.k8s.io]
        apiVersions: ["*"]
        resources: [customresourcedefinitions]
        operations: [CREATE, UPDATE, DELETE]
  matchConditions:
    - name: windlass
      expression: request.userInfo.username == 'system:serviceaccount:{{ .root.Release.Namespace }}:{{ .account }}'
  validations:
    # A CRD's name always ends in its group.
    - expression: >-
        (object != null ? object : oldObject).metadata.name.matches('^[a-z0-9]+[.][a-z0-9]+[.]awscc[.]windlass[.]dev$')
      reason: Forbidden
      message: Windlass may write only the CRDs of the groups *.awscc.windlass.dev
    - expression: object == null || object.spec.?conversion.?strategy.orValue('None') == 'None'
      reason: Forbidden
      message: Windlass may not make the API server call a conversion webhook
    {{- if .onlyOwn }}
    - expression: oldObject == null || oldObject.metadata.?labels[?'windlass.dev/installed-by'].orValue('') == 'provider'
      reason: Forbidden
      message: Windlass may change and delete only the CRDs that a Provider has installed
    {{- end }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ .name }}
  labels: {{- include "windlass.labels" . | nindent 4 }}
  annotations: {{ toJson .annotations }}
spec:
  policyName: {{ .name }}
  validationActions: [Deny]
{{- end }}
