{{- $name := .Release.Name }}
{{- $prefix := trimSuffix ".0.0/16" .Values.cidr }}
{{- $numbers := include "platform.zoneNumbers" $ | fromJson }}
{{- $zones := concat .Values.zones (keys (.Values.addedZones | default dict) | sortAlpha) }}
{{- $isIpv6Cluster := include "platform.isIpv6Cluster" $ }}
{{- $hasIpv6 := or .Values.ipv6 $isIpv6Cluster }}
{{- if and .Values.dns64 (not $hasIpv6) }}
  {{- fail "dns64 needs ipv6: true" }}
{{- end }}
{{ include "platform.network" (list $ "VPC" dict) }}
    cidrBlock: {{ .Values.cidr }}
    enableDnsHostnames: true
    {{- if $hasIpv6 }}
    amazonProvidedIpv6CidrBlock: true
{{ include "platform.network" (list $ "EgressOnlyInternetGateway" dict) }}
    vpcIdRef: {name: {{ quote $name }}}
    {{- end }}
{{ include "platform.network" (list $ "InternetGateway" dict) }}
    vpcIdRef: {name: {{ quote $name }}}

{{- $internet := dict "kind" "InternetGateway" "name" $name }}
{{- $routes := list (dict "destination" "0.0.0.0/0" "targetRef" $internet) }}
{{- if $hasIpv6 }}
  {{- $routes = append $routes (dict "destination" "::/0" "targetRef" $internet) }}
{{- end }}
{{ include "platform.network" (list $ "RouteTable" dict "public") }}
    vpcIdRef: {name: {{ quote $name }}}
    subnetIdRefs:
      {{- range $zones }}
      - name: {{ $name }}-public-{{ . }}
      {{- end }}
    {{ include "platform.routes" (list $ "public" $routes) }}

{{- range $zone := $zones }}
{{- if not (hasPrefix $.Values.region $zone) }}
  {{- fail (printf "zones: %s is not in the region %s" $zone $.Values.region) }}
{{- end }}
{{- $number := get $numbers $zone | int }}
{{ include "platform.network" (list $ "Subnet" (dict "kubernetes.io/role/elb" "1") "public" $zone) }}
    vpcIdRef: {name: {{ quote $name }}}
    availabilityZone: {{ $zone }}
    cidrBlock: {{ $prefix }}.{{ $number }}.0/24
    {{- if $hasIpv6 }}
    ipv6CidrBlockIndex: {{ $number }}
    {{- end }}
{{ include "platform.network" (list $ "Subnet" (dict "kubernetes.io/role/internal-elb" "1") "private" $zone) }}
    vpcIdRef: {name: {{ quote $name }}}
    availabilityZone: {{ $zone }}
    cidrBlock: {{ $prefix }}.{{ add1 $number | mul 32 }}.0/19
    {{- if $hasIpv6 }}
    ipv6CidrBlockIndex: {{ add 16 $number }}
    enableDns64: {{ $.Values.dns64 | default false }}
    {{- end }}
    {{- /* An IPv4 cluster's nodes get no IPv6 address, since its security group may not let IPv6 out. */}}
    {{- if $isIpv6Cluster }}
    assignIpv6AddressOnCreation: true
    enableResourceNameDnsAaaaRecordOnLaunch: true
    {{- end }}

{{- $natZone := $.Values.singleNatGateway | ternary (first $.Values.zones) $zone }}
{{- $nat := dict "kind" "NATGateway" "name" (printf "%s-%s" $name $natZone) }}
{{- $routes := list (dict "destination" "0.0.0.0/0" "targetRef" $nat) }}
{{- if $hasIpv6 }}
  {{- $routes = append $routes (dict "destination" "::/0" "targetRef" (dict "kind" "EgressOnlyInternetGateway" "name" $name)) }}
  {{- $routes = append $routes (dict "destination" "64:ff9b::/96" "targetRef" $nat) }}
{{- end }}
{{ include "platform.network" (list $ "RouteTable" dict "private" $zone) }}
    vpcIdRef: {name: {{ quote $name }}}
    subnetIdRefs: [{name: {{ $name }}-private-{{ $zone }}}]
    {{ include "platform.routes" (list $ "private" $routes) }}
{{- if eq $zone $natZone }}
{{ include "platform.network" (list $ "NATGateway" dict $zone) }}
    subnetIdRef: {name: {{ $name }}-public-{{ $zone }}}
  dependsOn: [{kind: RouteTable, name: {{ $name }}-public}]
{{- end }}
{{- end }}
