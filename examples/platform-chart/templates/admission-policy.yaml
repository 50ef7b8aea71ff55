{{- /*
`kubectl apply` goes on after the API server has refused the ConfigMap of fixed-values.yaml. This policy has the API
server refuse every other object too that was rendered from other values. It finds the ConfigMap in the object's namespace.
*/}}
{{- if include "platform.hasAdmissionPolicy" $ }}
{{- $name := printf "%s.%s.platform.windlass.dev" .Release.Name .Release.Namespace }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $name }}
spec:
  paramKind: {apiVersion: v1, kind: ConfigMap}
  matchConstraints:
    objectSelector:
      matchLabels: {platform.windlass.dev/release: {{ quote .Release.Name }}}
    resourceRules:
      - apiGroups: [ec2.aws.windlass.dev, eks.aws.windlass.dev, iam.aws.windlass.dev, kms.aws.windlass.dev]
        apiVersions: ["*"]
        resources: ["*"]
        operations: [CREATE, UPDATE]
  variables:
    - name: fixed
      expression: "['region', 'zones', 'cidr', 'ipFamily'].map(key, key + '=' + params.data[key]).join(' ')"
    - name: rendered
      expression: "object.metadata.?annotations[?'platform.windlass.dev/fixed-values'].orValue(variables.fixed)"
    - name: before
      expression: "oldObject == null ? '' : oldObject.metadata.?annotations[?'platform.windlass.dev/fixed-values'].orValue('')"
  validations:
    {{- /* An object that is left from earlier values must still be able to lose its finalizer. */}}
    - expression: variables.rendered in [variables.fixed, variables.before]
      messageExpression: >-
        'a running platform cannot follow a change of these values. Leave them ' + variables.fixed +
        ', and put a new zone in addedZones. If the cluster does not exist yet, delete the ConfigMap ' + params.metadata.name
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ $name }}
spec:
  policyName: {{ $name }}
  paramRef: {name: {{ .Release.Name }}-fixed-values, parameterNotFoundAction: Allow}
  validationActions: [Deny]
{{- end }}
