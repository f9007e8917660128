version: 0.1
http:
  addr: ${IMAGE_REGISTRY}
storage:
  filesystem:
    rootdirectory: ${IMAGE_REGISTRY_DIR}
log:
  level: warn
