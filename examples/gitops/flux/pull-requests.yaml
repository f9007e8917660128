# The first two objects are the Flux Operator's. With Flux alone, write the Kustomization with fixed values.
apiVersion: fluxcd.controlplane.io/v1
kind: ResourceSetInputProvider
metadata:
  name: store-pulls
  namespace: flux-system
  annotations: { fluxcd.controlplane.io/reconcileEvery: 1m }
spec:
  type: GitHubPullRequest
  url: https://github.com/acme/store
  secretRef: { name: github }
  # The provider also lists forks. Only people with triage permission can add a label.
  filter: { labels: [trialrun] }
---
apiVersion: fluxcd.controlplane.io/v1
kind: ResourceSet
metadata:
  name: store-trials
  namespace: flux-system
spec:
  inputsFrom: [{ apiVersion: fluxcd.controlplane.io/v1, kind: ResourceSetInputProvider, name: store-pulls }]
  resources:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata:
        name: store-<< inputs.id >>
        namespace: flux-system
      spec:
        # The manifests must come from a branch that you trust, and never from the pull request.
        sourceRef: { kind: GitRepository, name: platform }
        path: ./trialrun/run
        targetNamespace: trialrun
        interval: 10m
        prune: true
        postBuild:
          substitute:
            repository: https://github.com/acme/store
            number: << inputs.id | quote >>
            head: << inputs.sha | quote >>
        # A run's conditions follow kstatus, so this needs no expression: it is ready when the verdict passes.
        healthChecks:
          - {
              apiVersion: trialrun.dev/v1alpha1,
              kind: PullRequestRun,
              name: store-<< inputs.id >>,
              namespace: trialrun,
            }
        # Longer than the run's own timeout.
        timeout: 25m
