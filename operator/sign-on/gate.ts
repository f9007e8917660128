import type { Context } from "hono";
import { HTTPException } from "hono/http-exception";
import type { RunDigest } from "../kube/run-index.ts";
import { notice, notices, wantsPage } from "../pages/notice.ts";
import type { ServerDeps } from "../server/deps.ts";
import { Cookies } from "./cookies.ts";
import { providerProblem, SignOn, signOnPaths } from "./sign-on.ts";
import { Trail, type Visit } from "./trail.ts";
import { maySee, type Viewer } from "./viewer.ts";

export type GateDeps = Pick<ServerDeps, "settings" | "signer" | "redactor" | "log" | "runs" | "audit">;

/** Decides who may see what on the evidence host. Each refusal is thrown, as the answer to give. */
export class Gate {
  /** Absent when it is off. */
  readonly signOn?: SignOn;
  readonly trail: Trail;
  readonly #deps: GateDeps;

  constructor(deps: GateDeps) {
    this.#deps = deps;
    this.trail = new Trail(deps);
    this.signOn = deps.settings.signOn && new SignOn(deps, deps.settings.signOn);
  }

  /** For a request whose link is good. Without sign-on, that is enough. */
  async admit(c: Context, visit: Visit & { uid: string }): Promise<Viewer | undefined> {
    const viewer = this.signOn && (await this.authorize(c, visit));
    this.trail.viewed({ ...visit, viewer });
    return viewer;
  }

  async authorize(c: Context, visit: Visit & { uid: string }): Promise<Viewer> {
    const { viewer, signOn } = await this.identify(c, visit);
    if (maySee(signOn.settings, viewer, this.runOf(c, visit.uid, viewer).repository)) return viewer;
    this.trail.refused({ ...visit, viewer }, "no group may see the repository");
    throw notice(c, this.#deps, notices.otherRepository, viewer);
  }

  async identify(c: Context, { what }: Visit): Promise<{ viewer: Viewer; signOn: SignOn }> {
    const { signOn } = this;
    if (!signOn) throw notice(c, this.#deps, notices.signOnIsOff);
    c.header("cache-control", "private, no-store");
    const [, token] = /^Bearer +(\S+)$/i.exec(c.req.header("authorization") ?? "") ?? [];
    const viewer = token
      ? await this.askProvider(c, () => signOn.bearerOf(token))
      : await signOn.seals.session.open(new Cookies(signOn.base, c.req.header("cookie")).get("session"));
    if (viewer) return { viewer, signOn };

    if (!token && wantsPage(c.req.method, c.req.header("accept"))) {
      const { pathname, search } = new URL(c.req.url);
      const start = `${signOn.base}${signOnPaths.start}?${new URLSearchParams({ next: pathname + search })}`;
      throw new HTTPException(303, { message: "Sent to sign in.", res: c.redirect(start, 303) });
    }
    this.trail.refused({ what }, token ? "the bearer token is not valid" : "not signed in");
    c.header("www-authenticate", `Bearer realm="trialrun"${token ? ', error="invalid_token"' : ""}`);
    throw notice(c, this.#deps, notices.signIn(signOn.settings));
  }

  runOf(c: Context, uid: string, viewer?: Viewer): RunDigest {
    this.requireIndex(c);
    const run = this.#deps.runs.byUid(uid);
    if (!run) throw notice(c, this.#deps, notices.noSuchRun, viewer);
    return run;
  }

  requireIndex(c: Context): void {
    if (!this.#deps.runs.isSynced) throw notice(c, this.#deps, notices.starting);
  }

  askProvider<T>(c: Context, ask: () => Promise<T>): Promise<T> {
    return ask().catch((error) => {
      this.#deps.log.warn({ problem: providerProblem(error) }, "The sign-on provider cannot be asked");
      throw notice(c, this.#deps, notices.providerIsDown);
    });
  }
}
