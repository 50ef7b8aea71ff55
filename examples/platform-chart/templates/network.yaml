{{- $name := .Release.Name }}
{{- $prefix := trimSuffix ".0.0/16" .Values.cidr }}
{{- $tags := .Values.tags | default dict }}
{{ include "platform.object" (list $ "ec2" "VPC") }}
  {{ include "platform.regional" $ }}
    cidrBlock: {{ .Values.cidr }}
    enableDnsHostnames: true
{{ include "platform.object" (list $ "ec2" "InternetGateway") }}
  {{ include "platform.regional" $ }}
    vpcIdRef: {name: {{ quote $name }}}
{{ include "platform.object" (list $ "ec2" "RouteTable" "public") }}
  {{ include "platform.regional" $ }}
    vpcIdRef: {name: {{ quote $name }}}
    subnetIdRefs:
      {{- range .Values.zones }}
      - name: {{ $name }}-public-{{ . }}
      {{- end }}
    routes:
      - {destination: 0.0.0.0/0, targetRef: {kind: InternetGateway, name: {{ quote $name }}}}

{{- range $index, $zone := .Values.zones }}
{{- if not (hasPrefix $.Values.region $zone) }}
  {{- fail (printf "zones: %s is not in the region %s" $zone $.Values.region) }}
{{- end }}
{{- $natZone := $.Values.singleNatGateway | ternary (first $.Values.zones) $zone }}
{{ include "platform.object" (list $ "ec2" "Subnet" "public" $zone) }}
  forProvider:
    region: {{ $.Values.region }}
    tags: {{ merge (dict "kubernetes.io/role/elb" "1") $tags | toJson }}
    vpcIdRef: {name: {{ quote $name }}}
    availabilityZone: {{ $zone }}
    cidrBlock: {{ $prefix }}.{{ $index }}.0/24
{{ include "platform.object" (list $ "ec2" "Subnet" "private" $zone) }}
  forProvider:
    region: {{ $.Values.region }}
    tags: {{ merge (dict "kubernetes.io/role/internal-elb" "1") $tags | toJson }}
    vpcIdRef: {name: {{ quote $name }}}
    availabilityZone: {{ $zone }}
    cidrBlock: {{ $prefix }}.{{ add1 $index | mul 32 }}.0/19
{{ include "platform.object" (list $ "ec2" "RouteTable" "private" $zone) }}
  {{ include "platform.regional" $ }}
    vpcIdRef: {name: {{ quote $name }}}
    subnetIdRefs: [{name: {{ $name }}-private-{{ $zone }}}]
    routes:
      - {destination: 0.0.0.0/0, targetRef: {kind: NATGateway, name: {{ $name }}-{{ $natZone }}}}
{{- if eq $zone $natZone }}
{{ include "platform.object" (list $ "ec2" "NATGateway" $zone) }}
  dependsOn: [{kind: RouteTable, name: {{ $name }}-public}]
  {{ include "platform.regional" $ }}
    subnetIdRef: {name: {{ $name }}-public-{{ $zone }}}
{{- end }}
{{- end }}
