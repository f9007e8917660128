#!/usr/bin/env bash
# The node as this machine sees it: cgroups, namespaces and a link. It runs until SIGTERM, then removes them.
set -euo pipefail

cgroups=()
unshare_pid=
clean_up() {
  set +e
  ip link delete "$HOST_LINK"
  # The node's PID 1 dies with unshare, and the kernel then ends every process of the node.
  [[ -n $unshare_pid ]] && kill -KILL "$unshare_pid"
  for cgroup in "${cgroups[@]}"; do
    for _ in {1..100}; do
      find "$cgroup" -depth -type d -delete 2>/dev/null && break
      sleep 0.2
    done
  done
}

ip link add "$HOST_LINK" type veth peer name "$HOST_LINK-node"
trap clean_up EXIT
trap exit TERM
ip address add "$HOST_ADDRESS/30" dev "$HOST_LINK"
ip link set "$HOST_LINK" up

# Below our own cgroups, so that the limits on the caller also bind the node.
while IFS=: read -r _ controllers own; do
  [[ -n $controllers ]] || continue
  parent=/sys/fs/cgroup/${controllers#name=}${own%/}
  cgroup=$parent/trialrun-node-$$
  mkdir "$cgroup"
  cgroups+=("$cgroup")
  if [[ $controllers == cpuset ]]; then cp "$parent"/cpuset.{cpus,mems} "$cgroup"; fi
done </proc/self/cgroup

(
  for cgroup in "${cgroups[@]}"; do echo "$BASHPID" >"$cgroup/cgroup.procs"; done
  # The node goes with this script even when a SIGKILL skips clean_up.
  exec setpriv --pdeathsig KILL \
    unshare --cgroup --ipc --mount --net --pid --uts --kill-child "$(dirname "$0")/boot.sh"
) &
unshare_pid=$!

# boot.sh writes this file, and waits for its end of the link.
for _ in {1..300}; do [[ -s $STATE_DIR/init.pid ]] || sleep 0.1; done
ip link set "$HOST_LINK-node" netns "$(<"$STATE_DIR/init.pid")"
wait "$unshare_pid"
