image:
  # The image that the repository's Dockerfile builds. None is published. Sandboxes pull it too, without credentials.
  # It also runs the runner, the browser and the gateway.
  reference: trialrun:0.1.0
  # For that image, wherever it runs.
  pullPolicy: IfNotPresent

github:
  # The only host that is sent credentials, besides apiUrl.
  url: https://github.com
  # By default https://api.github.com, or URL/api/v3 for any other host.
  # A host under ghe.com has its API at https://api.HOST.
  apiUrl: ""
  # An existing Secret in the release's namespace. Without it or an App, only public repositories run and nothing is
  # posted.
  tokenSecret:
    name: ""
    key: token
  # A GitHub App, in place of a token. It also gets check runs. keySecret holds the .pem file that GitHub gave.
  # See docs/github.md#an-app-or-a-token.
  app:
    # The App's ID or client ID.
    id: ""
    # An existing Secret with the App's private key.
    keySecret:
      name: ""
      key: private-key

# Webhooks make a WatchedRepository answer at once, and the re-run button needs them. Polling works without.
webhooks:
  # An existing Secret with the webhook's secret. Without one, every delivery is refused.
  secret:
    name: ""
    key: webhook-secret
  # With a host, this routes https://HOST/webhooks/github to the operator, and nothing else.
  ingress: { host: "", className: "", tlsSecret: "", annotations: {} }

policy:
  # Which namespaces may run which repositories, as globs in which * stops at a slash and ** does not.
  #   - namespaces: [team-a, "team-a-*"]
  #     repositories: ["https://github.com/acme/*"]
  #     baseline: true   # optional: images may run as root, and Dockerfiles may be built
  # When empty, the release's namespace may run any repository on github.url, and no other namespace may run any.
  access: []
  # Globs for the images that a service may name. sandbox.toolchainImage is always allowed.
  images: ["**"]
  # The most that one service may ask for.
  maxServiceResources: { cpu: "4", memory: 8Gi }
  # The quota of a run's namespace: its sides, the runner, the browser and the gateway together.
  # It is a ResourceQuota on their limits.
  maxRunResources: { cpu: "96", memory: 48Gi }
  # How many copies of the app a run may have at once. Head and base take two, and agents and fixes share the rest.
  # See docs/operator.md#sides-for-agents-and-fixes.
  maxSides: 4
  # The disk that each container of a sandbox may fill.
  # It is their limit on ephemeral storage.
  maxPodDisk: 10Gi
  # More hosts that install and build may download from: HOST, HOST:PORT or *.DOMAIN.
  # Only these may have a private address, so list a company mirror here.
  downloadHosts: []
  # What one attempt may download.
  maxDownloadSize: 4Gi
  # The evidence of one attempt, in at most 2000 files.
  maxEvidenceSize: 512Mi

# A run takes a place from its admission until its namespace is gone, so kept and terminating ones count.
queue:
  # How many places there are.
  maxRuns: 20
  # How many of them one repository may hold.
  maxRunsPerRepository: 10
  # A namespace that has been terminating for this long is stuck. It gives up its place, and status says what blocks it.
  stuckAfter: 2m

sandbox:
  # Runs the services that name no image.
  toolchainImage: node:24-bookworm
  # For every pod of a sandbox, such as gvisor. Without one, branch code shares its node's kernel.
  runtimeClassName: ""
  # The pool of nodes for sandboxes.
  nodeSelector: {}
  # For the taints that keep other pods off that pool.
  tolerations: []
  # An existing PriorityClass. A pod that is preempted voids its attempt.
  priorityClassName: ""
  # Limits. A service reserves all of its memory, the others up to 256Mi, and each up to 100m of CPU.
  resources:
    # For a service that names none.
    service: { cpu: "2", memory: 1Gi }
    # For the gateway, and for the isolation check.
    gateway: { cpu: "1", memory: 512Mi }
    # For the runner, which drives both sides.
    runner: { cpu: "2", memory: 768Mi }
    # For the browser, which all sides share.
    browser: { cpu: "2", memory: 1Gi }

# A secret is an existing Secret in the release's namespace, with the keys username and password, or token. It stays
# in the operator and never serves a fork. With repositories, a list of globs, it serves only those.
# See docs/images.md#for-administrators.
registries:
  # Private registries of images.
  # - { host: registry.acme.example, secret: acme-images }
  # With url, the host is reached there: a mirror, or plain HTTP. Only a listed host may have a private address.
  images: []
  # Private registries of packages.
  # - { url: "https://packages.acme.example/npm/", secret: acme-npm }
  packages: []
  # HOST:PORT at which nodes reach the Service's pull port. With it, they pull the listed hosts' images through the
  # operator. Without it, they pull by themselves and need their own access.
  pullHost: ""
  # Opens the pull port on every node, and makes localhost:PORT the default pullHost.
  pullNodePort: 0

# For a cluster with no way to public registries. A mirror's login goes in registries.images or registries.packages.
mirrors:
  # Where every image is found, as MIRROR/HOST/NAME: with registry.acme.example/mirror, node:24 is
  # registry.acme.example/mirror/docker.io/library/node:24. The hosts in registries.images, the mirror's own host and
  # builds.repository are left as they are.
  images: ""
  # The URL of a server that mirrors npm at npm/, Python's index at pypi/simple/ and Go's modules at go/.
  packages: ""
  # The npm mirror's URL, where it is another.
  npm: ""
  # The URL of the Python mirror's simple index, where it is another.
  pypi: ""
  # The Go module proxy's URL, where it is another.
  go: ""

# For the operator's own connections. The Kubernetes API, Services and private IP addresses are reached directly.
proxy:
  # Such as http://proxy.acme.example:3128, without a login.
  url: ""
  # An existing Secret with the keys username and password. It is read when the operator starts.
  secret: ""
  # More that is reached directly: a name with all below it, NAME:PORT, an address or a CIDR range.
  noProxy: []
  # Set it if the proxy itself refuses names that lead to private addresses. It is then given the names that a branch
  # chose. Otherwise the operator resolves those, and asks the proxy for the address that it has checked.
  refusesPrivateAddresses: false

# Certificates in PEM that the operator trusts beside the public roots. They are read when it starts.
privateCA:
  # An existing ConfigMap in the release's namespace.
  configMap: ""
  # An existing Secret, in place of a ConfigMap.
  secret: ""
  # The key that holds them.
  key: ca.crt

# Dockerfiles are built for the repositories that have baseline in policy.access.
# See docs/images.md#dockerfiles.
builds:
  # Where built images go, such as registry.acme.example/trialrun/builds. Without one, none is built.
  repository: ""
  # The builder, which is buildah.
  image: quay.io/buildah/stable:v1.41
  # Turns seccomp and AppArmor off for builders, for nodes whose default profiles forbid user namespaces or mounts.
  unconfined: false
  # The limits of each builder.
  resources: { cpu: "2", memory: 2Gi }

# Immutable downloads and base's builds, on the operator's volume. What was used longest ago goes first.
# See docs/images.md#caches.
cache:
  # Without the cache, each run downloads and builds everything.
  enabled: true
  # One file may take a quarter of it.
  size: 4Gi

# A kept head gets a host of its own below the domain. Use a domain that holds nothing else: branch code runs there.
# See docs/previews.md.
previews:
  # Without one, a kept head is reached only with `trialrun open`.
  domain: ""
  # How browsers reach that domain.
  scheme: https
  # Lets in anyone who knows the host, and links it in the comment. Otherwise it takes the key in status.previewUrl.
  public: false
  # An Ingress that routes *.DOMAIN to the operator.
  ingress: { enabled: false, className: "", tlsSecret: "", annotations: {} }
  # With parentRefs, an HTTPRoute of the Gateway API that does the same.
  httpRoute: { parentRefs: [] }

# OpenID Connect sign-on for evidence, previews, the list of runs and the audit log. It needs evidence.publicUrl.
signOn:
  # The provider's issuer URL. Without one, sign-on is off and a signed link opens by itself.
  issuer: ""
  # Of a client whose redirect URI is PUBLIC_URL/sign-on/callback. A bearer token must have it as an audience.
  clientId: ""
  # An existing Secret with the client's secret. It stays in the operator.
  clientSecret:
    # Without a name, the client is a public one.
    name: ""
    # The key in that Secret.
    key: client-secret
  # Asked for besides openid. Leave groups out for a provider that has no such scope.
  scopes: [profile, email, groups]
  # The claim that lists a person's groups, in the ID token or else in userinfo. Dots lead into objects.
  groupsClaim: groups
  # How long a sign-in lasts. A change in a person's groups shows only at the next one.
  sessionLength: 8h
  # Which groups, by exact name, may see which repositories, as globs. When empty, nobody sees any.
  #   - { groups: [shop-team], repositories: ["https://github.com/acme/*"] }
  access: []
  # The groups that may read the audit log, which covers every repository.
  auditors: []

# A model for the agents, on any server with OpenAI's chat API. It is sent the source, the diff and what the app shows.
# See docs/operator.md#a-model.
model:
  # Without a name, no model is called.
  name: ""
  # The address of the API, without /chat/completions.
  baseUrl: https://api.openai.com/v1
  # An existing Secret, where the server needs a key. It stays in the operator.
  keySecret:
    name: ""
    key: api-key
  # Ollama and some older servers know only max_tokens.
  tokenLimitField: max_completion_tokens
  # Read and written, for each attempt.
  maxTokens: 1000000
  # For each call. A reasoning model's thoughts count as reply.
  maxReplyTokens: 16384
  # How long one call may take.
  timeout: 10m
  # Globs of the repositories whose code the model may be sent.
  repositories: ["**"]
  # Also serves runs that may be a stranger's: forks, bare SHAs and uploads without --use-logins.
  forks: false

# Production traces. They never serve a fork or an upload.
# See docs/operator.md#production-traces.
telemetry:
  # Of a server with Jaeger's query API, without /api/traces.
  url: ""
  # An existing Secret with the keys username and password, or token.
  secret: ""
  # How far back traces are read.
  lookback: 24h
  # Traces for each service.
  limit: 500
  # Which repositories may read the traces of which services.
  # - { repositories: ["https://github.com/acme/store"], names: [store-web, store-api] }
  services: []

evidence:
  # Where people reach the Service's evidence port. When set, comments and commit statuses link to the evidence.
  # That port is 8080.
  publicUrl: ""
  # Shows screenshots from publicUrl in the comment. Set it to false where GitHub cannot fetch from there.
  # See docs/github.md#on-the-pull-request.
  embed: true
  # A branch, such as trialrun-evidence, to which screenshots are committed so that the comment can show them.
  branch: ""
  # An Ingress that routes the host of publicUrl to the evidence port.
  ingress: { enabled: false, className: "", tlsSecret: "", annotations: {} }

# Holds evidence, the cache, the state of running attempts and the signing key.
# It also holds what is remembered of each repository.
persistence:
  # Of the claim that the chart makes.
  size: 10Gi
  # By default, the cluster's default class.
  storageClassName: ""
  # A claim to use instead of making one.
  existingClaim: ""

# Admission policies, for what RBAC cannot say. They need Kubernetes 1.30, and are left out on 1.29.
admissionPolicy:
  # Confines the operator to its own namespaces and, where the cluster can, stamps who changed a resource.
  enabled: true

# Where the operator keeps all but its cache. Without a bucket, that is the volume.
storage:
  # An S3-compatible bucket. On the first start with one, what the volume holds is copied into it.
  s3:
    # The server's URL, without the bucket. By default, Amazon S3 in the region.
    endpoint: ""
    # An existing bucket.
    bucket: ""
    # The region that requests are signed for.
    region: us-east-1
    # A folder in the bucket, such as trialrun/staging. Two installs must never share one.
    prefix: ""
    # An existing Secret with the keys access-key-id and secret-access-key.
    secret: ""
    # Puts the bucket in the URL's path. Set it to false to put it in the host name.
    pathStyle: true

# When finished runs lose their evidence, logs and uploads, the oldest first. Reports stay as long as their runs.
retention:
  # Counted from the verdict, such as 720h, or "unlimited".
  maxAge: unlimited
  # For the files of all runs, such as 50Gi, or "unlimited". "auto" is what the volume has beside its cache, about 5Gi
  # of the default 10Gi, and no limit in a bucket.
  maxSize: auto

# More than one needs storage.s3. One of them leads, and another takes over within 20 seconds of its death.
replicas: 1

# Set to false where the two resource definitions are applied by other means.
installCRD: true

# How much the operator logs.
logLevel: info
# The requests and limits of the operator's own container.
resources:
  requests: { cpu: 100m, memory: 256Mi }
  limits: { memory: 512Mi }
# The nodes for the operator's own pods. Sandboxes have sandbox.nodeSelector.
nodeSelector: {}
# The taints that the operator's own pods tolerate.
tolerations: []
# The affinity of the operator's own pods.
affinity: {}
# How the operator's own pods are spread. A constraint without a labelSelector gets the one for those pods.
topologySpreadConstraints: []
# An existing PriorityClass for the operator's own pods.
priorityClassName: ""
# Existing Secrets with which the pods in the release's namespace pull image.reference. Sandboxes do not get them, so
# nodes must still be able to pull that image by themselves.
#   - name: acme-pull
imagePullSecrets: []
# More labels for the operator's own pods. They cannot replace those of the chart.
podLabels: {}
# More annotations for the operator's own pods.
podAnnotations: {}

# The account that the operator runs as.
serviceAccount:
  # Such as those that a cloud's workload identity asks for.
  annotations: {}

# Who may connect to the operator's own pods. The run API admits only sandboxes, and the canary also the pods of
# `helm test`. The operator's pods reach each other on every port. What the operator connects to is not limited.
networkPolicy:
  # Policies add up. If one of your own already narrows the ports below, set this to false or repeat its peers here.
  enabled: true
  # The peers that each other port admits, as in a NetworkPolicy. An empty list admits everyone.
  from:
    # Port 8080, for people and the CLI.
    #   - namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: ingress } }
    evidence: []
    # Port 8083, for nodes.
    #   - ipBlock: { cidr: 10.0.0.0/16 }
    pull: []
    # Port 8084, for kept heads.
    preview: []
    # Port 8085, for GitHub.
    webhook: []
    # Port 8086, for Prometheus.
    metrics: []

# Each replica serves /metrics on port 8086 of a Service whose name ends in -metrics. See docs/monitoring.md.
monitoring:
  # A ServiceMonitor, which needs the Prometheus Operator.
  serviceMonitor:
    # Whether to make it.
    enabled: false
    # The time between scrapes.
    interval: 30s
    # The labels by which your Prometheus selects it.
    labels: {}
  # A PrometheusRule with alerts on what the ServiceMonitor scrapes.
  prometheusRule:
    # Whether to make it. It needs monitoring.serviceMonitor.enabled.
    enabled: false
    # The labels by which your Prometheus selects it.
    labels: {}
  # A ConfigMap with the Grafana dashboard. To import that by hand, take files/dashboard.json from the chart.
  dashboard:
    # Whether to make it.
    enabled: false
    # The labels by which Grafana's sidecar finds it.
    labels: { grafana_dashboard: "1" }
    # Such as the one that names the sidecar's folder.
    annotations: {}
