#!/usr/bin/env bash
# Makes the root file system of a stand-in for node:24-bookworm-slim, since no image can be pulled.
#   base.sh EMPTY_DIR
set -euo pipefail
root=$1

# The image gets its packages from where this machine does.
# shellcheck disable=SC2016
mapfile -t sources < <(apt-get indextargets --format 'deb $(REPO_URI) $(RELEASE) main' \
  'Created-By: Packages' 'Origin: Debian' | grep ' bookworm' | sort -u)
apt_settings=$(apt-config dump | grep -E '^Acquire::(Check-|https?::Proxy)' || true)

mmdebstrap --quiet --variant=apt --aptopt="$apt_settings"$'\nAcquire::Languages "none";' \
  --dpkgopt=force-unsafe-io --dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/locale/*' \
  bookworm "$root" "${sources[@]}"
chmod 755 "$root"
chroot "$root" useradd --uid 1000 --user-group --create-home node

# Not in /usr/local, where Node's own copies of OpenSSL and libstdc++ would shadow Debian's.
micromamba create --yes --quiet --prefix "$root/opt/node" --relocate-prefix /opt/node -c conda-forge nodejs=24
ln -s /opt/node/bin/{node,npm,npx} "$root/usr/local/bin/"

npmrc=$root/opt/node/etc/npmrc
echo "registry=$(npm config get registry)" >"$npmrc"
if [[ -n ${NODE_EXTRA_CA_CERTS:-} ]]; then
  install -m 644 "$NODE_EXTRA_CA_CERTS" "$root/opt/node/etc/registry-ca.crt"
  echo "cafile=/opt/node/etc/registry-ca.crt" >>"$npmrc"
fi
