import { type Recall, recallSchema } from "../../crds/memory.ts";
import { RunError } from "../../crds/verdict.ts";
import { parseJson } from "../../lib/json.ts";
import { oneLine, shorten } from "../../lib/text.ts";
import { withCluster } from "./follow.ts";
import { type ClusterOptions, Kubectl } from "./kubectl.ts";

/** What the operator remembers of the repository that a WatchedRepository, or `prr/NAME`, names. */
export const recallInCluster = (resource: string, options: ClusterOptions): Promise<Recall> =>
  withCluster(new Kubectl(options), async ({ kubectl, link, signal }) => {
    const { status } = await (resource.startsWith("prr/") ? kubectl.getRun(resource) : kubectl.getWatched(resource));
    if (!status?.memoryUrl) {
      throw new RunError(
        "BadUsage",
        `${oneLine(resource)} has no status.memoryUrl. Its namespace may not run the repository, or the operator is of an earlier release or has yet to take it up.`,
      );
    }
    const reply = await link.fetch(status.memoryUrl, { signal });
    const text = await reply.text();
    const { data } = recallSchema.safeParse(parseJson(text));
    if (data) return data;
    const { message = text } = (parseJson(text) ?? {}) as { message?: unknown };
    throw new RunError("BadUsage", `The operator answered ${reply.status}: ${shorten(oneLine(String(message)), 500)}`);
  });
