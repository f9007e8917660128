# docs/releasing.md says what this needs and what it publishes.
name: Release
on:
  push:
    tags: ["v[0-9]*"]
permissions: {}
concurrency: release-${{ github.ref }}
defaults:
  run:
    shell: bash

jobs:
  # The only job that runs the dependencies' code outside a container, so it has no credential that can write.
  package:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions: { contents: read }
    outputs:
      host: ${{ steps.release.outputs.host }}
      image: ${{ steps.release.outputs.image }}
      charts: ${{ steps.release.outputs.charts }}
      prerelease: ${{ steps.release.outputs.prerelease }}
    steps:
      - uses: actions/checkout@v6
        with: { persist-credentials: false }
      - uses: actions/setup-node@v6
        with: { node-version: 24, package-manager-cache: false }
      - run: npm ci --ignore-scripts --no-audit --no-fund
      - name: Check the tag, and package the chart
        id: release
        env:
          REGISTRY: ${{ vars.REGISTRY }}
        run: npx tsx scripts/release.ts "$GITHUB_REF_NAME" "$REGISTRY" release >>"$GITHUB_OUTPUT"
      - run: npm pack --pack-destination release
      - uses: actions/upload-artifact@v6
        with: { name: release, path: release, if-no-files-found: error }

  image:
    needs: package
    strategy:
      matrix:
        include:
          - { architecture: amd64, runner: ubuntu-24.04 }
          - { architecture: arm64, runner: ubuntu-24.04-arm }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    permissions: { contents: read, packages: write }
    env:
      IMAGE: ${{ needs.package.outputs.image }}-${{ matrix.architecture }}
    steps:
      - uses: actions/checkout@v6
        with: { persist-credentials: false }
      - name: Build
        run: |
          docker build --tag "$IMAGE" \
            --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" \
            --label "org.opencontainers.image.revision=$GITHUB_SHA" .
      - name: Check that Chromium works on this architecture
        run: |
          docker run --rm --network none "$IMAGE" \
            chromium-headless-shell --no-sandbox --dump-dom 'data:text/html,<script>document.write(6*7)</script>' | grep 42
      - name: Push
        env:
          HOST: ${{ needs.package.outputs.host }}
          USERNAME: ${{ secrets.REGISTRY_USERNAME || github.actor }}
          PASSWORD: ${{ secrets.REGISTRY_PASSWORD || github.token }}
        run: |
          docker login "$HOST" --username "$USERNAME" --password-stdin <<<"$PASSWORD"
          docker push "$IMAGE"

  push:
    needs: [package, image]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions: { packages: write }
    env:
      IMAGE: ${{ needs.package.outputs.image }}
      CHARTS: ${{ needs.package.outputs.charts }}
    steps:
      - uses: actions/download-artifact@v7
        with: { name: release }
      - name: Log in
        env:
          HOST: ${{ needs.package.outputs.host }}
          USERNAME: ${{ secrets.REGISTRY_USERNAME || github.actor }}
          PASSWORD: ${{ secrets.REGISTRY_PASSWORD || github.token }}
        run: |
          docker login "$HOST" --username "$USERNAME" --password-stdin <<<"$PASSWORD"
          helm registry login "$HOST" --username "$USERNAME" --password-stdin <<<"$PASSWORD"
      - name: Join the two images
        run: docker buildx imagetools create --tag "$IMAGE" "$IMAGE-amd64" "$IMAGE-arm64"
      - name: Push the chart
        run: helm push trialrun-chart-*.tgz "$CHARTS"

  announce:
    needs: [package, push]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions: { contents: write }
    steps:
      - uses: actions/download-artifact@v7
        with: { name: release }
      - name: Make the release, with the npm tarball and the chart
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          PRERELEASE: ${{ needs.package.outputs.prerelease }}
        run: gh release create "$GITHUB_REF_NAME" ./*.tgz --verify-tag --generate-notes --prerelease="$PRERELEASE"
