image:
  # The image that the repository's Dockerfile builds. None is published. Sandboxes pull it too, without credentials.
  reference: trialrun:0.1.0
  pullPolicy: IfNotPresent

github:
  # The only host that is sent the token, besides apiUrl.
  url: https://github.com
  # By default https://api.github.com, or URL/api/v3 for any other host.
  apiUrl: ""
  # An existing Secret in the release's namespace. Without one, only public repositories run and nothing is posted.
  tokenSecret:
    name: ""
    key: token

policy:
  # Which namespaces may run which repositories, as globs in which * stops at a slash and ** does not:
  #   - namespaces: [team-a, "team-a-*"]
  #     repositories: ["https://github.com/acme/*"]
  # When empty, the release's namespace may run any repository on github.url, and no other namespace may run any.
  access: []
  # Globs for the images that a service may name. sandbox.toolchainImage is always allowed.
  images: ["**"]
  # The most that one service may ask for.
  maxServiceResources: { cpu: "4", memory: 8Gi }
  # The quota of a run's namespace: both sides, the runner, the browser and the gateway together.
  maxRunResources: { cpu: "32", memory: 32Gi }
  # The disk that each container of a sandbox may fill.
  maxPodDisk: 10Gi
  # More hosts that install and build may download from: HOST, HOST:PORT or *.DOMAIN.
  # Only these may have a private address, so list a company mirror here.
  downloadHosts: []
  # For each attempt.
  maxDownloadSize: 4Gi
  maxEvidenceSize: 512Mi

sandbox:
  # Runs the services that name no image.
  toolchainImage: node:24-bookworm
  # For every pod of a sandbox, such as gvisor. Without one, branch code shares its node's kernel.
  runtimeClassName: ""
  # Limits. A service reserves all of its memory, the others up to 256Mi, and each up to 100m of CPU.
  resources:
    # For a service that names none.
    service: { cpu: "2", memory: 1Gi }
    gateway: { cpu: "1", memory: 512Mi }
    runner: { cpu: "2", memory: 768Mi }
    browser: { cpu: "2", memory: 1Gi }

evidence:
  # Where people reach the Service's evidence port. When set, comments and commit statuses link to the evidence.
  publicUrl: ""

# Holds evidence, the state of running attempts and the signing key.
persistence:
  size: 10Gi
  # By default, the cluster's default class.
  storageClassName: ""
  # A claim to use instead of making one.
  existingClaim: ""

# Set to false where the PullRequestRun definition is applied by other means.
installCRD: true

# For the operator's own pod.
logLevel: info
resources:
  requests: { cpu: 100m, memory: 256Mi }
  limits: { memory: 512Mi }
nodeSelector: {}
tolerations: []
