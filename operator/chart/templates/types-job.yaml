{{- /*
The CRDs of crds.types. They do not fit in a release, and only the binary can generate them, so a
hook runs it. Its ServiceAccount and its rights exist only while the hook runs.
*/}}
{{- if .Values.crds.types }}
{{- $known := list }}
{{- range include "windlass.generatedTypes" . | fromJson }}{{ $known = concat $known (keys .) }}{{ end }}
{{- range .Values.crds.types }}
  {{- $count := regexFindAll (printf "(?m)^%s$" (replace "*" ".*" .)) (join "\n" $known) -1 | len }}
  {{- if eq $count 0 }}
    {{- fail (printf "crds.types: no generated type matches %q. `windlass types WORD` searches the types, and shows those that have a hand-written kind" .) }}
  {{- else if gt $count 150 }}
    {{- fail (printf "crds.types: %q selects %d types, and each CRD takes about 2 MiB of the API server's memory. Name the services or types that you use" . $count) }}
  {{- end }}
{{- end }}
{{- $name := "windlass-crds" }}
{{- if eq .Values.serviceAccount.name $name }}{{ fail (print "serviceAccount.name: the Job for crds.types has the name " $name ". Choose another") }}{{ end }}
{{- $hook := dict "helm.sh/hook" "pre-install,pre-upgrade" "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded,hook-failed" }}
{{- $policy := merge (dict "helm.sh/hook-weight" "-2") $hook }}
{{- $rights := merge (dict "helm.sh/hook-weight" "-1") $hook }}
{{- /* A Job that has failed stays, because its log says why. */}}
{{- $job := merge (dict "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded") $hook }}
{{ include "windlass.crdPolicy" (dict "root" $ "value" "crds.types" "name" $name "account" $name "annotations" $policy) }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "windlass.labels" . | nindent 4 }}
  annotations: {{ toJson $rights }}
{{- if .Values.rbac.create }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
  labels: {{- include "windlass.labels" . | nindent 4 }}
  annotations: {{ toJson $rights }}
rules:
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [list, watch, create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}
  labels: {{- include "windlass.labels" . | nindent 4 }}
  annotations: {{ toJson $rights }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ quote .Release.Namespace }}}
{{- end }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $name }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "windlass.labels" . | nindent 4 }}
  annotations: {{ toJson $job }}
spec:
  backoffLimit: 2
  # Without Helm or Argo CD nothing else deletes it, and a Job cannot be edited.
  ttlSecondsAfterFinished: 3600
  template:
    metadata:
      # The operator's name would put this pod behind the webhook's Service.
      labels: {app.kubernetes.io/name: {{ $name }}, app.kubernetes.io/part-of: windlass}
    spec:
      serviceAccountName: {{ $name }}
      restartPolicy: Never
      containers:
        - name: windlass
          image: {{ include "windlass.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - crds
            - --install
            {{- range .Values.crds.types }}
            - {{ print "--type=" . | quote }}
            {{- end }}
          terminationMessagePolicy: FallbackToLogsOnError
          {{- range $field, $value := pick .Values "resources" "securityContext" }}
          {{- with $value }}
          {{- dict $field . | toYaml | nindent 10 }}
          {{- end }}
          {{- end }}
      {{- $pod := pick .Values "imagePullSecrets" "priorityClassName" "nodeSelector" "tolerations" }}
      {{- $_ := set $pod "securityContext" .Values.podSecurityContext }}
      {{- range $field, $value := $pod }}
      {{- with $value }}
      {{- dict $field . | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
{{- end }}
