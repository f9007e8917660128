# One image for every role: the operator, the runner, the gateway, the browser and the isolation check.
# Behind an npm mirror, add `--secret id=npmrc,src=$HOME/.npmrc` to `docker build`.
ARG BASE_IMAGE=node:24-bookworm-slim

FROM ${BASE_IMAGE} AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN --mount=type=cache,target=/root/.npm --mount=type=secret,id=npmrc,target=/root/.npmrc \
    npm ci --ignore-scripts --no-audit --no-fund --prefer-offline
COPY . .
RUN npm run build

FROM ${BASE_IMAGE}
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
        ca-certificates chromium-headless-shell fonts-liberation git \
    && rm -rf /var/lib/apt/lists/*
WORKDIR /app
COPY package.json package-lock.json ./
RUN --mount=type=cache,target=/root/.npm --mount=type=secret,id=npmrc,target=/root/.npmrc \
    npm ci --omit=dev --ignore-scripts --no-audit --no-fund --prefer-offline

# The root is read-only in a pod, and Chromium and git write under HOME. Mount a volume at /tmp.
ENV HOME=/tmp
# A number, so that Kubernetes can verify runAsNonRoot.
USER 1000:1000
CMD ["node", "/app/dist/operator/main.js"]

# The product comes last, so that a source edit rebuilds only these thin layers.
COPY crds/generated crds/generated
COPY --from=build /app/dist dist
