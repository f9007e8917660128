apiVersion: trialrun.dev/v1alpha1
kind: PullRequestRun
metadata:
  name: store-${number}
spec:
  repository: ${repository}
  pullRequest: ${number}
  head: ${head}
