// What can go wrong below Kubernetes. Each script runs inside the test cluster's node, and sees only its processes.
import { kubectl } from "./clients.ts";
import { requireCluster } from "./lifecycle.ts";
import { providers } from "./providers.ts";
import { waitUntil } from "./wait.ts";

const onNode = async (script: string) => providers[(await requireCluster()).kind].runOnNode(script);

/** With SIGKILL, which nothing inside a container can send to its first process. */
export async function killProcessOfPod(program: string, podName: string): Promise<void> {
  await onNode(`
    for pid in $(pgrep -f '^node ${program}$'); do
      if grep -qzx 'HOSTNAME=${podName}' /proc/$pid/environ; then kill -KILL $pid; exit; fi
    done
    exit 1`);
}

/** Kills it, and starts it again after `seconds`, unless the kubelet has done so. */
export async function restartApiServer(seconds: number): Promise<void> {
  await onNode(`
    pid=$(pgrep -x kube-apiserver)
    mapfile -d '' command </proc/$pid/cmdline
    kill -KILL $pid
    sleep ${seconds}
    if [ ! -e /etc/kubernetes/manifests/kube-apiserver.yaml ]; then
      setsid "\${command[@]}" </dev/null &>>"$LOG_DIR/kube-apiserver.log" &
    fi`);
  const isReady = () => kubectl(["get", "--raw=/readyz"]).then(Boolean, () => false);
  await waitUntil("the API server is back", isReady);
}

/** Drops all that the API server sends on a pod's open connections, and closes none. New ones work. */
export async function silenceApiConnections(podAddress: string): Promise<{ count: number; mend(): Promise<void> }> {
  const listed = await onNode(`ss -Htn state established 'sport = :6443' dst ${podAddress}`);
  const ports = [...listed.matchAll(/:(\d+)\s*$/gm)].map(([, port]) => port);
  const change = (verb: string) =>
    onNode(
      ports
        .map((port) => `iptables -w -t raw ${verb} OUTPUT -d ${podAddress} -p tcp --dport ${port} -j DROP`)
        .join("\n"),
    );
  await change("-I");
  return { count: ports.length, mend: async () => void (await change("-D")) };
}
