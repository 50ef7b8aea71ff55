# Helm stores a chart's own files in every release, which must fit in a Secret of 1 MiB. It does not store a subchart's.
apiVersion: v2
name: schemas
description: The files from which the Windlass chart renders its CRDs
version: 0.1.0
