#!/usr/bin/env bash
# PID 1 of the node. launch.sh starts it in new namespaces, so its mounts and routes do not touch the machine.
set -euo pipefail
[[ $$ == 1 ]] || { echo "Only launch.sh may start this script." >&2 && exit 1; }
config=$STATE_DIR/config
pki=/etc/kubernetes/pki

retry() {
  for _ in {1..600}; do
    "$@" &>/dev/null && return
    sleep 0.2
  done
  "$@"
}

in_memory() {
  for dir in "$@"; do mkdir -p "$dir" && mount -t tmpfs tmpfs "$dir"; done
}

daemon() {
  "$@" &>"$LOG_DIR/$1.log" &
}

announce_pid() {
  # /proc is still the machine's, so it gives our PID as seen from outside.
  read -r outer_pid _ </proc/self/stat
  echo "$outer_pid" >"$STATE_DIR/init.pid"
}

set_up_mounts() {
  mount -t proc proc /proc
  in_memory /run /etc/kubernetes /var/log /var/lib/{cni,containerd,etcd,kubelet} /tmp/hostpath_pv /sys/fs/cgroup

  # Mounted afresh, each hierarchy has the node's own cgroup as its root.
  while IFS=: read -r _ controllers _; do
    [[ -n $controllers ]] || continue
    mkdir "/sys/fs/cgroup/${controllers#name=}"
    mount -t cgroup -o "${controllers/#name=/none,name=}" cgroup "/sys/fs/cgroup/${controllers#name=}"
  done </proc/self/cgroup

  # The kubelet would write these machine-wide settings. It finds them already as it wants them, in plain files.
  while read -r setting value; do
    echo "$value" >"/run/${setting//\//.}"
    mount --bind "/run/${setting//\//.}" "/proc/sys/$setting"
  done <<SETTINGS
kernel/keys/root_maxbytes 25000000
kernel/keys/root_maxkeys 1000000
kernel/panic 10
kernel/panic_on_oops 1
vm/overcommit_memory 1
vm/panic_on_oom 0
SETTINGS
  mount --make-rshared /
}

set_up_network() {
  local link=$HOST_LINK-node
  hostname "$NODE_NAME"
  ip link set lo up
  retry ip address add "$NODE_ADDRESS/30" dev "$link"
  ip link set "$link" up
  echo 1 >/proc/sys/net/ipv4/ip_forward

  # The only address that has a route out of the node is the host address.
  ip link add dead-end type veth peer name dead-end-peer
  ip link set dead-end up
  ip link set dead-end-peer up
  ip route add default dev dead-end
  # The machine has no route to pods, so its replies go through the node's address.
  iptables -t nat -A POSTROUTING -s "$POD_RANGE" -o "$link" -j MASQUERADE
}

start_control_plane() {
  kubeadm init phase certs all --config "$config/kubeadm.yaml"
  kubeadm init phase kubeconfig all --config "$config/kubeadm.yaml"
  cp "$KUBECONFIG" "$STATE_DIR/kubeconfig"

  daemon etcd --data-dir /var/lib/etcd
  daemon kube-apiserver --etcd-servers http://127.0.0.1:2379 \
    --advertise-address "$NODE_ADDRESS" --service-cluster-ip-range "$SERVICE_RANGE" \
    --tls-cert-file $pki/apiserver.crt --tls-private-key-file $pki/apiserver.key \
    --client-ca-file $pki/ca.crt --authorization-mode Node,RBAC --allow-privileged \
    --feature-gates MutatingAdmissionPolicy=true --runtime-config admissionregistration.k8s.io/v1beta1=true \
    --service-account-issuer https://kubernetes.default.svc.cluster.local \
    --service-account-signing-key-file $pki/sa.key --service-account-key-file $pki/sa.pub \
    --kubelet-client-certificate $pki/apiserver-kubelet-client.crt \
    --kubelet-client-key $pki/apiserver-kubelet-client.key --kubelet-preferred-address-types InternalIP
  retry kubectl get --raw /readyz
  kubectl create clusterrolebinding apiserver-to-kubelet \
    --user kube-apiserver-kubelet-client --clusterrole system:kubelet-api-admin

  daemon kube-scheduler --kubeconfig /etc/kubernetes/scheduler.conf --leader-elect=false --secure-port 0
  # It makes the folder of each volume, and fsGroup does not apply to those: as user 1000, it makes them writable.
  setpriv --reuid 1000 --regid 1000 --clear-groups --inh-caps +dac_override --ambient-caps +dac_override \
    kube-controller-manager --kubeconfig /etc/kubernetes/controller-manager.conf --leader-elect=false --secure-port 0 \
    --use-service-account-credentials --service-account-private-key-file $pki/sa.key --root-ca-file $pki/ca.crt \
    --enable-hostpath-provisioner --flex-volume-plugin-dir /run/flex-volumes \
    &>"$LOG_DIR/kube-controller-manager.log" &
}

start_worker() {
  # Its folder is on disk: in memory, what a pod writes to an emptyDir would count against its memory limit.
  daemon kubelet --config "$config/kubelet.yaml" --kubeconfig /etc/kubernetes/kubelet.conf \
    --node-ip "$NODE_ADDRESS" --root-dir "$STATE_DIR/kubelet"
  # The zeros keep it from changing limits that belong to the whole machine.
  daemon kube-proxy --kubeconfig "$KUBECONFIG" --cluster-cidr "$POD_RANGE" --oom-score-adj 0 \
    --conntrack-max-per-core 0 --conntrack-tcp-timeout-established 0 --conntrack-tcp-timeout-close-wait 0
  retry kubectl wait --for=condition=Ready "node/$NODE_NAME" --timeout=0
}

announce_pid
set_up_mounts
set_up_network
daemon docker-registry serve "$config/image-registry.yaml"
daemon containerd --config "$config/containerd.toml"
start_control_plane
start_worker
touch "$STATE_DIR/booted"
wait
