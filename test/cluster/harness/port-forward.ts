import { execa } from "execa";
import { clusterEnv } from "./clients.ts";

export interface PortForward {
  /** Has no trailing slash. */
  url: string;
  close(): Promise<void>;
}

/** `target` is as for kubectl, such as `service/trialrun`. The forward is tied to one pod and ends with it. */
export async function portForward(namespace: string, target: string, port: number): Promise<PortForward> {
  const forwarder = execa("kubectl", ["port-forward", "-n", namespace, "--address=127.0.0.1", target, `:${port}`], {
    env: clusterEnv,
    reject: false,
  });
  const address = await new Promise<string>((resolve, reject) => {
    let output = "";
    forwarder.stdout.on("data", (chunk) => {
      output += chunk;
      const announced = /Forwarding from (\S+) ->/.exec(output)?.[1];
      if (announced) resolve(announced);
    });
    forwarder.then(({ stderr }) => reject(new Error(`Could not forward to ${namespace}/${target}: ${stderr}`)));
  });
  return {
    url: `http://${address}`,
    async close() {
      forwarder.kill();
      await forwarder;
    },
  };
}
