#!/usr/bin/env bash
# Turns NetworkPolicy enforcement on or off. It runs inside the node.
#   enforcer.sh on|off
set -euo pipefail
[[ $(hostname) == "$NODE_NAME" ]] || { echo "This script runs only inside the node." >&2 && exit 1; }
pid_file=/run/kube-router.pid

is_running() {
  [[ -f $pid_file ]] && kill -0 "$(<$pid_file)" 2>/dev/null
}

if [[ $1 == on ]]; then
  is_running && exit
  setsid kube-router --kubeconfig "$KUBECONFIG" --hostname-override "$NODE_NAME" \
    --run-firewall --run-router=false --run-service-proxy=false --enable-cni=false \
    --service-cluster-ip-range "$SERVICE_RANGE" </dev/null &>>"$LOG_DIR/kube-router.log" &
  echo $! >$pid_file
else
  # With its whole process group, so that no iptables-restore of its own puts the rules back afterwards.
  if is_running; then kill -KILL -- "-$(<$pid_file)"; fi
  rm -f $pid_file
  # Its rules outlive it. Without the jumps to its chains they have no effect.
  iptables -S | sed -n '/-j KUBE-ROUTER-/s/^-A/-D/p' | xargs --no-run-if-empty -L 1 iptables
fi
