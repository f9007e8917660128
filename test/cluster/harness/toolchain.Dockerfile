# Stands in for node:24-bookworm, with npm set to the registry that the tests start.
ARG BASE_IMAGE=node:24-bookworm-slim
FROM ${BASE_IMAGE}
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends ca-certificates git \
    && rm -rf /var/lib/apt/lists/*
ARG NPM_REGISTRY
RUN npmrc=$(npm config get globalconfig) \
    && mkdir -p "$(dirname "$npmrc")" \
    && echo "registry=$NPM_REGISTRY" >"$npmrc"
