{{- if and (not .Values.leaderElection) (gt (int .Values.replicas) 1) }}
  {{- fail "leaderElection=false needs replicas=1: without the Lease, every replica would write" }}
{{- end }}
{{- range $it := include "windlass.shards" . | fromJsonArray }}
{{- with $ }}
{{- $isDefault := eq $it.shard "default" }}
{{- $webhook := and $isDefault .Values.podWebhook.enabled }}
{{- $labels := merge dict $it.selector (include "windlass.labels" . | fromYaml) }}
{{- $volumes := .Values.extraVolumes | default list }}
{{- $mounts := .Values.extraVolumeMounts | default list }}
{{- if $webhook }}
  {{- /* Optional, so that a certificate that is yet to be issued holds up only the webhook. */}}
  {{- $secret := dict "secretName" (include "windlass.webhookSecret" .) "optional" true }}
  {{- $volumes = append $volumes (dict "name" "webhook-certificate" "secret" $secret) }}
  {{- $mounts = append $mounts (dict "name" "webhook-certificate" "mountPath" (include "windlass.webhookFolder" .) "readOnly" true) }}
{{- end }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $it.name }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- toYaml $labels | nindent 4 }}
  {{- /* Argo CD does not compare hooks, so without this an edit of crds.types would start no sync. */}}
  {{- with .Values.crds.types }}
  annotations: {windlass.dev/types: {{ join "," . | quote }}}
  {{- end }}
spec:
  replicas: {{ int .Values.replicas }}
  {{- if .Values.leaderElection }}
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  {{- else }}
  strategy: {type: Recreate}
  {{- end }}
  selector:
    matchLabels: {{- toYaml $it.selector | nindent 6 }}
  template:
    metadata:
      {{- $azure := empty .Values.serviceAccount.azureClientId | ternary dict (dict "azure.workload.identity/use" "true") }}
      labels: {{- merge dict $labels $azure (.Values.podLabels | default dict) | toYaml | nindent 8 }}
      {{- /* A pod gets its identity only when it is made, so a new one must replace the pods. */}}
      {{- $annotations := deepCopy (.Values.podAnnotations | default dict) }}
      {{- with .Values.serviceAccount.roleArn }}{{ $_ := set $annotations "windlass.dev/role-arn" . }}{{ end }}
      {{- with .Values.serviceAccount.azureClientId }}{{ $_ := set $annotations "windlass.dev/azure-client-id" . }}{{ end }}
      {{- with $annotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ quote .Values.serviceAccount.name }}
      # A call in flight has 20 s to finish, and the Lease is released after it.
      terminationGracePeriodSeconds: 45
      containers:
        - name: windlass
          image: {{ include "windlass.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - run
            - --namespace={{ .Release.Namespace }}
            {{- with .Values.poll }}
            - --poll={{ . }}
            {{- end }}
            {{- with .Values.readBudget }}
            - --read-budget={{ . }}
            {{- end }}
            - --sweep={{ .Values.sweep | default "off" }}
            {{- with .Values.deletionDelay }}
            - --deletion-delay={{ . }}
            {{- end }}
            - --listen={{ .Values.listen.host }}:{{ int .Values.listen.port }}
            - --log-format={{ .Values.logFormat }}
            {{- if .Values.observeOnly }}
            - --observe-only
            {{- end }}
            {{- if not .Values.leaderElection }}
            - --no-leader-election
            {{- end }}
            {{- range .Values.takeOverFrom }}
            - --take-over-from={{ . }}
            {{- end }}
            {{- if $isDefault }}
            {{- range include "windlass.frontEndArgs" . | fromJsonArray }}
            - {{ quote . }}
            {{- end }}
            {{- else }}
            - --shard={{ $it.shard }}
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          ports:
            - {name: http, containerPort: {{ int .Values.listen.port }}}
            {{- if $webhook }}
            - {name: webhook, containerPort: {{ int .Values.podWebhook.port }}}
            {{- end }}
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            timeoutSeconds: 5
            periodSeconds: 5
          terminationMessagePolicy: FallbackToLogsOnError
          {{- $container := pick .Values "resources" "securityContext" }}
          {{- $_ := set $container "env" .Values.extraEnv }}
          {{- $_ := set $container "volumeMounts" $mounts }}
          {{- range $field, $value := $container }}
          {{- with $value }}
          {{- dict $field . | toYaml | nindent 10 }}
          {{- end }}
          {{- end }}
      {{- $pod := pick .Values "imagePullSecrets" "priorityClassName" "nodeSelector" "tolerations" "affinity" "topologySpreadConstraints" }}
      {{- $_ := set $pod "securityContext" .Values.podSecurityContext }}
      {{- $_ := set $pod "volumes" $volumes }}
      {{- range $field, $value := $pod }}
      {{- with $value }}
      {{- dict $field . | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
      {{- if not .Values.topologySpreadConstraints }}
      topologySpreadConstraints:
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- toYaml $it.selector | nindent 14 }}
        {{- end }}
      {{- end }}
{{- end }}
{{- end }}
