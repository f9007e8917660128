# The defaults of the released chart, which an upgrade with --reuse-values keeps. Never edit them.
image:
  reference: trialrun:0.1.0
  pullPolicy: IfNotPresent
github:
  url: https://github.com
  apiUrl: ""
  tokenSecret:
    name: ""
    key: token
  app:
    id: ""
    keySecret:
      name: ""
      key: private-key
webhooks:
  secret:
    name: ""
    key: webhook-secret
  ingress:
    host: ""
    className: ""
    tlsSecret: ""
    annotations: {}
policy:
  access: []
  images:
    - "**"
  maxServiceResources:
    cpu: "4"
    memory: 8Gi
  maxRunResources:
    cpu: "96"
    memory: 48Gi
  maxSides: 4
  maxPodDisk: 10Gi
  downloadHosts: []
  maxDownloadSize: 4Gi
  maxEvidenceSize: 512Mi
sandbox:
  toolchainImage: node:24-bookworm
  runtimeClassName: ""
  resources:
    service:
      cpu: "2"
      memory: 1Gi
    gateway:
      cpu: "1"
      memory: 512Mi
    runner:
      cpu: "2"
      memory: 768Mi
    browser:
      cpu: "2"
      memory: 1Gi
registries:
  images: []
  packages: []
  pullHost: ""
  pullNodePort: 0
builds:
  repository: ""
  image: quay.io/buildah/stable:v1.41
  unconfined: false
  resources:
    cpu: "2"
    memory: 2Gi
cache:
  enabled: true
  size: 4Gi
previews:
  domain: ""
  scheme: https
  public: false
  ingress:
    enabled: false
    className: ""
    tlsSecret: ""
    annotations: {}
  httpRoute:
    parentRefs: []
model:
  name: ""
  baseUrl: https://api.openai.com/v1
  keySecret:
    name: ""
    key: api-key
  tokenLimitField: max_completion_tokens
  maxTokens: 1000000
  maxReplyTokens: 16384
  timeout: 10m
  repositories:
    - "**"
  forks: false
telemetry:
  url: ""
  secret: ""
  lookback: 24h
  limit: 500
  services: []
evidence:
  publicUrl: ""
  embed: true
  branch: ""
persistence:
  size: 10Gi
  storageClassName: ""
  existingClaim: ""
installCRD: true
logLevel: info
resources:
  requests:
    cpu: 100m
    memory: 256Mi
  limits:
    memory: 512Mi
nodeSelector: {}
tolerations: []
