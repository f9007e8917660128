import { exitCodes } from "../../crds/verdict.ts";
import { oneLine, printable } from "../../lib/text.ts";
import { follow, withCluster } from "./follow.ts";
import { type ClusterOptions, Kubectl } from "./kubectl.ts";

export function logsCommand(name: string, options: ClusterOptions & { side?: string }): Promise<number> {
  return withCluster(new Kubectl(options), async (cluster) => {
    const { verdict = "Error", message = "" } = await follow(cluster, name, {
      onEntry({ from, text }) {
        if (options.side && from !== options.side) return;
        const prefix = from === "run" || options.side ? "" : `${from} | `;
        for (const line of printable(text).replace(/\n$/, "").split("\n")) console.log(prefix + line);
      },
    });
    console.error(`${verdict}: ${oneLine(message)}`);
    return exitCodes[verdict];
  });
}
