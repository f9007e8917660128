import { basename, resolve } from "node:path";
import { accessRoutes, maxUploadBytes, workingTreeRef } from "../../crds/access-api.ts";
import type { Config } from "../../crds/config.ts";
import { apiGroup, apiVersionName, type RunSpec } from "../../crds/pull-request-run.ts";
import type { Report } from "../../crds/report.ts";
import { RunError } from "../../crds/verdict.ts";
import { formatBytes } from "../../lib/bytes.ts";
import { slug } from "../../operator/manifests/sandbox.ts";
import { Checkout } from "../../runner/project/checkout.ts";
import { webUrlOf } from "../../runner/project/remotes.ts";
import { removeFolder } from "../../runner/sandbox/local/cleanup.ts";
import { chosenSources, withNotes } from "../chosen-sources.ts";
import { makeScratchFolder } from "../local-run.ts";
import type { OutputFolder } from "../output-folder.ts";
import { createProgressDisplay, stateOfMark } from "../progress.ts";
import type { RunOptions } from "../run.ts";
import { collect } from "./collect.ts";
import { follow, withCluster } from "./follow.ts";
import { Kubectl } from "./kubectl.ts";

/** Sends both sides' files to the operator, follows the run, and brings its report and evidence here. */
export function runOnCluster(
  dir: string,
  options: RunOptions,
  config: Config | undefined,
  out: OutputFolder,
): Promise<Report> {
  return withCluster(new Kubectl(options), async (cluster) => {
    const { kubectl, link, signal } = cluster;
    const { sources, pack, repository, notes } = await gather(dir, options, out, signal);
    const { head, base } = sources;
    const { timeout, keepFor } = options;
    const upload = { headTree: head.tree, baseTree: base.tree, ownCommits: options.useLogins };
    const { metadata } = await kubectl.createRun({
      apiVersion: `${apiGroup}/${apiVersionName}`,
      kind: "PullRequestRun",
      metadata: { generateName: `${slug(`cli-${basename(resolve(dir)).toLowerCase()}`, 22)}-` },
      spec: {
        repository,
        head: options.head === undefined && !options.pr ? workingTreeRef : head.commit.sha,
        base: base.commit.sha,
        upload,
        config,
        timeout,
        keepFor,
      } satisfies Partial<RunSpec>,
    });

    const display = options.display ?? createProgressDisplay();
    let isSent = false;
    let isKept = false;
    try {
      const status = await follow(cluster, metadata.name, {
        onEntry: ({ from, text }) =>
          from === "run" && display.show({ state: stateOfMark(text), message: text.slice(2) }),
        async onStatus({ accessUrl }) {
          if (isSent || !accessUrl) return;
          const { ok, status } = await link.fetch(accessUrl + accessRoutes.upload, {
            method: "PUT",
            body: new Uint8Array(pack),
            signal,
          });
          // 409 is the operator's "not yet".
          if (!ok && status < 500 && status !== 409)
            throw new RunError(
              "SandboxRefused",
              `The upload of ${pack.length} bytes was refused with ${status}. An Ingress before the operator may limit bodies.`,
            );
          isSent = ok;
        },
      });
      const report = await collect(cluster, status, out);
      isKept = keepFor !== undefined;
      return withNotes({ ...report, head: head.commit, base: base.commit }, { notes });
    } finally {
      display.stop();
      if (isKept)
        console.error(`Head is kept for ${keepFor}: trialrun open ${metadata.name} --namespace ${metadata.namespace}`);
      else
        await kubectl
          .deleteRun(metadata.name)
          .catch(() => console.error(`The run ${metadata.name} could not be deleted.`));
    }
  });
}

async function gather(dir: string, options: RunOptions, out: OutputFolder, signal: AbortSignal) {
  const scratch = await makeScratchFolder();
  try {
    const checkout = await Checkout.open(dir, scratch, signal);
    const repository = webUrlOf(options.repository ?? (await checkout.originUrl()) ?? "");
    if (!repository)
      throw new RunError(
        "BadUsage",
        "The cluster's policy goes by repository, and this one has no origin on a host. Name it with --repository URL.",
      );
    const { sources } = await chosenSources(checkout, options, out.ownFiles);
    const pack = await checkout.pack(sources, maxUploadBytes);
    if (!pack)
      throw new RunError(
        "BadUsage",
        `The project's files are larger than the limit of ${formatBytes(maxUploadBytes)} for --cluster.`,
      );
    return { sources, pack, repository, notes: checkout.notes };
  } finally {
    await removeFolder(scratch);
  }
}
