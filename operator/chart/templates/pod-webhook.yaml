{{- /*
The chart makes no certificate itself. Argo CD renders without `lookup`, so it would get a new one
each time, and never be in sync.
*/}}
{{- with .Values.podWebhook }}
{{- if .enabled }}
{{- $namespace := $.Release.Namespace }}
apiVersion: v1
kind: Service
metadata:
  name: windlass-webhook
  namespace: {{ quote $namespace }}
  labels: {{- include "windlass.labels" . | nindent 4 }}
spec:
  selector: {{- include "windlass.selector" . | nindent 4 }}
  ports:
    - {name: https, port: 443, targetPort: webhook, protocol: TCP}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: windlass
  labels: {{- include "windlass.labels" . | nindent 4 }}
  {{- if .certManager.enabled }}
  annotations: {cert-manager.io/inject-ca-from: "{{ $namespace }}/windlass-webhook"}
  {{- end }}
webhooks:
  - name: readiness-gates.windlass.dev
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Ignore
    timeoutSeconds: 5
    clientConfig:
      service: {name: windlass-webhook, namespace: {{ quote $namespace }}, path: /mutate-pod, port: 443}
      {{- with .caBundle }}
      caBundle: {{ b64enc . }}
      {{- end }}
    namespaceSelector:
      matchLabels: {elbv2.k8s.aws/pod-readiness-gate-inject: enabled}
    # Windlass's own pods must not wait for Windlass.
    objectSelector:
      matchExpressions:
        - {key: app.kubernetes.io/name, operator: NotIn, values: {{ include "windlass.podNames" . }}}
    rules:
      - {apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE], scope: Namespaced}
{{- if .certManager.enabled }}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: windlass-webhook
  namespace: {{ quote $namespace }}
  labels: {{- include "windlass.labels" . | nindent 4 }}
spec:
  secretName: {{ include "windlass.webhookSecret" $ | quote }}
  dnsNames: ["windlass-webhook.{{ $namespace }}.svc"]
  issuerRef: {{ .certManager.issuerRef | default (dict "kind" "Issuer" "name" "windlass-webhook") | toJson }}
{{- if not .certManager.issuerRef }}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: windlass-webhook
  namespace: {{ quote $namespace }}
  labels: {{- include "windlass.labels" . | nindent 4 }}
spec:
  selfSigned: {}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
