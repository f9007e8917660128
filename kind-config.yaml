# Needs kind 0.24 or later: earlier versions accept a NetworkPolicy and enforce nothing.
kind: Cluster
apiVersion: kind.x-k8s.io/v1alpha4
name: trialrun
nodes:
  - role: control-plane
  # A policy may let a pod reach its own node, so pods run apart from the API server.
  - role: worker
