apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: store-trials
  namespace: argocd
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
    - pullRequest:
        github:
          owner: acme
          repo: store
          tokenRef: { secretName: github, key: token }
          # The generator also lists forks. Only people with triage permission can add a label.
          labels: [trialrun]
        requeueAfterSeconds: 60
  template:
    metadata:
      name: "store-{{ .number }}"
    spec:
      project: default
      # The chart must come from a branch that you trust, and never from the pull request.
      source:
        repoURL: https://github.com/acme/platform
        targetRevision: main
        path: trialrun/run
        helm:
          parameters:
            - { name: repository, value: "https://github.com/acme/store" }
            - { name: pullRequest, value: "{{ .number }}" }
            - { name: head, value: "{{ .head_sha }}", forceString: true }
      destination:
        server: https://kubernetes.default.svc
        namespace: trialrun
      syncPolicy:
        automated: { prune: true, selfHeal: true }
