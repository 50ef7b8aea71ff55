apiVersion: v2
name: platform
description: A network and an EKS cluster with nodes and add-ons, as Windlass objects
type: application
version: 0.2.0
