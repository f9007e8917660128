#!/usr/bin/env bash
# Installs the servers that the slow and long tests run, where they are missing.
set -euo pipefail
# shellcheck source=scripts/apt-install.sh
source "$(dirname "$0")/apt-install.sh"

missing=()
has() { PATH="$PATH:/usr/sbin" command -v "$1" >/dev/null; }
has postgres || compgen -G '/usr/lib/postgresql/*/bin/postgres' >/dev/null || missing+=(postgresql)
has redis-server || missing+=(redis-server)
has docker-registry || missing+=(docker-registry)
has mariadbd || missing+=(mariadb-server-core)
has mariadb || missing+=(mariadb-client-core)
if [ ${#missing[@]} -gt 0 ] && ! apt_install "${missing[@]}"; then
  echo "The tests need these: ${missing[*]}" >&2
  exit 1
fi
