import { type Context, Hono } from "hono";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import type { PullRequestRun } from "../../crds/pull-request-run.ts";
import type { RunDigest } from "../kube/run-index.ts";
import { attemptIdOf } from "../run/attempt-id.ts";
import type { ServerDeps } from "../server/deps.ts";
import { linkTo, runPagePath } from "../server/links.ts";
import type { Gate } from "../sign-on/gate.ts";
import { maySee } from "../sign-on/viewer.ts";
import { show, titleOf } from "./frame.ts";
import { readLogTail } from "./log-tail.ts";
import { notice, notices } from "./notice.ts";
import { queryOf } from "./query.ts";
import { listQuerySchema, runList } from "./run-list.ts";
import { headlineOf, runPage, runState } from "./run-page.ts";

export type FindRun = (key: string) => Promise<PullRequestRun | undefined>;
type Deps = Pick<ServerDeps, "settings" | "signer" | "store" | "runs">;

const count = z.coerce.number().int().min(0).default(0);
/** What the page has already. */
const newsQuerySchema = z.object({ version: z.string().optional(), attempt: count, offset: count });

/** The list of runs, and the page that follows one. */
export function runPages(deps: Deps, gate: Gate, findRun: FindRun): Hono {
  const { settings, signer, store, runs } = deps;
  // However many people poll, the API server is asked once for each change.
  const versions = new LRUCache<string, PullRequestRun, string>({
    max: 100,
    ignoreFetchAbort: true,
    fetchMethod: (_version, _stale, { context: key }) => findRun(key),
  });

  async function open(c: Context) {
    const { uid = "", signature = "" } = c.req.param();
    if (!signer.isSignature("run", uid, signature)) {
      gate.trail.refused({ what: "run" }, "the link is not signed");
      throw notice(c, deps, notices.noSuchRun);
    }
    const viewer = await gate.admit(c, { what: "run", uid });
    const { key, resourceVersion } = gate.runOf(c, uid, viewer);
    const run = await versions.fetch(`${uid}/${resourceVersion}`, { context: key });
    if (run?.metadata.uid !== uid) throw notice(c, deps, notices.noSuchRun, viewer);
    return { run, viewer };
  }

  return new Hono()
    .get("/", (c) => c.redirect(linkTo(settings, "/runs")))
    .get("/runs", async (c) => {
      const { viewer, signOn } = await gate.identify(c, { what: "runs" });
      const query = queryOf(c, deps, listQuerySchema);
      gate.requireIndex(c);
      gate.trail.viewed({ what: "runs", viewer });
      const listing = {
        runs: runs.all(),
        maySee: (repository: string) => maySee(signOn.settings, viewer, repository),
        linkOf: ({ uid }: RunDigest) => linkTo(settings, runPagePath(signer, uid)),
      };
      return show(c, { settings, viewer }, runList(listing, query));
    })
    .get("/runs/:uid/:signature", async (c) => {
      const { run, viewer } = await open(c);
      return show(c, { settings, viewer }, runPage(deps, run, await readLogTail(store, attemptIdOf(run), 0)));
    })
    .get("/runs/:uid/:signature/news", async (c) => {
      const { run } = await open(c);
      const known = queryOf(c, deps, newsQuerySchema);
      const id = attemptIdOf(run);
      const log = await readLogTail(store, id, known.attempt === id.attempt ? known.offset : 0);
      const [version, headline] = [run.metadata.resourceVersion, headlineOf(run)];
      const changed = version !== known.version && { state: runState(deps, run), headline, title: titleOf(headline) };
      c.header("cache-control", "private, no-store");
      return c.json({ ...log, ...changed, version, isFinished: Boolean(run.status.verdict) });
    });
}
