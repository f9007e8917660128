apiVersion: v2
name: trialrun-run
description: One PullRequestRun, for an ApplicationSet to fill in.
version: 0.1.0
