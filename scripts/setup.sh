#!/usr/bin/env bash
# Installs what the demo and the tests need and is missing, then builds.
set -euo pipefail
cd "$(dirname "$0")/.."

if [ ! node_modules/.package-lock.json -nt package-lock.json ]; then
  npm ci --include=dev --ignore-scripts --no-audit --no-fund
fi

has_browser() {
  npx tsx --eval 'import("./runner/browser/launch.ts").then((launch) => launch.findChromium())' >/dev/null 2>&1
}

# shellcheck source=scripts/apt-install.sh
source scripts/apt-install.sh

command -v git >/dev/null || apt_install git
if [ "$(uname)" = Linux ] && ! command -v bwrap >/dev/null; then
  apt_install bubblewrap || echo "Could not install bubblewrap, so local runs will not be isolated." >&2
fi
# Ubuntu has no Chromium outside snap, so there it is Playwright's.
if ! has_browser; then
  apt_install chromium-headless-shell fonts-liberation || npx playwright-core install --with-deps --no-shell chromium
fi

npm run --silent build
