#!/bin/sh
# Installs, builds, seeds and serves the store on PORT. Arguments: an archive of its source, and a new folder.
set -eu
floor=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$2/app"
tar --extract --file "$1" --directory "$2/app"
cd "$2/app"
# An empty cache, as a side has.
export npm_config_cache="$2/cache" npm_config_update_notifier=false PAYMENTS_KEY=none
npm ci --no-audit --no-fund
npm run build
npm run seed
NODE_OPTIONS="--require $floor/stand-ins.cjs" exec npm start
