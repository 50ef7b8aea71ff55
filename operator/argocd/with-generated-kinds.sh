#!/bin/sh
# Prints argocd-cm.yaml with the actions for each generated kind that the cluster has:
#   ./with-generated-kinds.sh | kubectl patch configmap argocd-cm -n argocd --type merge --patch-file /dev/stdin
# Argo CD looks actions up by exact kind, and keys for every type would make its ConfigMap very large.
# The arguments are for kubectl, such as --context NAME.
set -eu
kinds=$(kubectl "$@" api-resources --no-headers)
cat "$(dirname "$0")/argocd-cm.yaml"
# The last three columns are always the API version, the scope and the kind.
echo "$kinds" | awk '$(NF-2) ~ /[.]awscc[.]windlass[.]dev\// {
  split($(NF-2), version, "/")
  print "  resource.customizations.actions." version[1] "_" $NF ": *actions"
}'
