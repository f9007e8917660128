apiVersion: v2
name: trialrun
description: Runs a pull request and its merge base in a sandbox, and reports what broke, with proof.
type: application
version: 0.1.0
appVersion: "0.1.0"
# The resource's validation rules are stable from 1.29.
kubeVersion: ">=1.29.0-0"
