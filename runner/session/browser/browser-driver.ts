import { setTimeout as sleep } from "node:timers/promises";
import type { Browser, BrowserContext, Page } from "playwright-core";
import type { BrowserStep, Target } from "../../../crds/step.ts";
import { describeTarget } from "../../../crds/step-text.ts";
import type { Listening } from "../../../lib/sockets.ts";
import type { SideNetwork } from "../../side/side.ts";
import type { Identity } from "../identity.ts";
import type { Lack, Limits, PageState, Performed, View } from "../observation.ts";
import { actionOf, isObstructed } from "./actions.ts";
import { explain, isReplaced, lostBrowser } from "./browser-errors.ts";
import { capConsoleText, maxConsoleText } from "./console-cap.ts";
import { EffectWatch } from "./effect-watch.ts";
import { locate } from "./locate.ts";
import { skipBriefMotion } from "./motion.ts";
import { openPage } from "./page-acts.ts";
import { readPage, unmetPart } from "./page-state.ts";
import { PageWatch } from "./page-watch.ts";
import { startBrowserProxy } from "./proxy.ts";
import { installRecorder, recorderKey } from "./recorder.ts";
import { type Survey, takeSurvey } from "./survey/survey.ts";
import { sendTraceparent } from "./trace-header.ts";
import { takeView } from "./view.ts";

const pollMs = 40;
/** A page has settled once it has had no request under way for this long. */
const quietMs = 40;
/** After an action, its requests get this long. A long poll never ends, and a later step can still wait. */
const settleMs = 2000;
/** A page that cannot say what it shows in this time is frozen. */
const frozenMs = 5000;
const lastTryMs = 1500;

export interface BrowserOptions {
  browser(): Promise<Browser>;
  traced: boolean;
  /** Called for each window, and for the first one before it loads anything. */
  onPage(page: Page): Promise<void>;
  findSecrets(text: string): string[];
}

interface Wait {
  deadline: number;
  patienceMs: number;
}

/** Performs browser steps in a context of its own. */
export class BrowserDriver {
  readonly #context: BrowserContext;
  readonly #proxy: Listening;
  readonly #identity: Identity;
  readonly #watch: PageWatch;
  readonly #effects: EffectWatch;
  readonly #options: BrowserOptions;

  private constructor(
    context: BrowserContext,
    proxy: Listening,
    side: SideNetwork,
    identity: Identity,
    options: BrowserOptions,
  ) {
    this.#options = options;
    this.#context = context;
    this.#proxy = proxy;
    this.#identity = identity;
    this.#watch = new PageWatch(context, side, identity);
    this.#effects = new EffectWatch(context);
  }

  static async open(side: SideNetwork, identity: Identity, options: BrowserOptions): Promise<BrowserDriver> {
    const browser = await options.browser();
    const proxy = await startBrowserProxy(side);
    try {
      const context = await browser.newContext({
        proxy: { server: `socks5://127.0.0.1:${proxy.port}`, bypass: "<-loopback>" },
        ignoreHTTPSErrors: true,
        acceptDownloads: false,
        // A person's browser lets a click copy. A headless one would throw.
        permissions: ["clipboard-read", "clipboard-write"],
        viewport: { width: 1280, height: 800 },
        locale: "en-US",
        timezoneId: "UTC",
        reducedMotion: "reduce",
      });
      await context.addInitScript(capConsoleText, maxConsoleText);
      await context.addInitScript(skipBriefMotion);
      await context.addInitScript(installRecorder, recorderKey);
      const driver = new BrowserDriver(context, proxy, side, identity, options);
      // Without Playwright's film strip, whose frames could not be redacted.
      if (options.traced) await context.tracing.start({ snapshots: true });
      const prepare = (page: Page) =>
        Promise.all([options.onPage(page), sendTraceparent(page, () => identity.traceparent)]);
      await prepare(await context.newPage());
      // A window that the app opens may close again before it is prepared.
      context.on("page", (page) => prepare(page).catch(() => {}));
      return driver;
    } catch (error) {
      await proxy.close();
      throw lostBrowser(error);
    }
  }

  /** `url` is where a `visit` goes. */
  async perform(step: BrowserStep, url: URL | undefined, limits: Limits): Promise<Performed> {
    const startedAt = Date.now();
    const deadline = startedAt + limits.deadlineMs;
    await this.#identity.handTo(this.#context).catch((error) => Promise.reject(lostBrowser(error)));
    if (!("expect" in step)) this.#effects.beginAction();
    const attempt = this.#act(step, url, { deadline, patienceMs: limits.patienceMs }).then(
      async (result) => {
        const page = result.page ?? (await this.#settle(startedAt, deadline));
        return { ...result, page: await this.#effects.addTo(page), effects: this.#effects.since(startedAt) };
      },
      async (error) => explain(error),
    );
    const result: Performed = (await within(limits.deadlineMs + frozenMs, attempt)) ?? { stuck: "page" };
    if (!this.#context.browser()?.isConnected()) throw lostBrowser("it has quit");

    const isUnmet = "expect" in step && result.page !== undefined && unmetPart(step.expect, result.page) !== undefined;
    const gaveUp = Date.now() >= deadline && (result.blocked || result.stuck || isUnmet);
    return { ...result, exchanges: gaveUp ? this.#watch.unanswered(deadline - limits.deadlineMs / 2) : [] };
  }

  /** Leaves the app, and forgets its files. Cookies and storage stay. */
  async leave(): Promise<void> {
    try {
      for (const page of this.#context.pages()) {
        await page.goto("about:blank");
        const devtools = await this.#context.newCDPSession(page);
        await devtools.send("Network.enable");
        await devtools.send("Network.clearBrowserCache");
        // A page also keeps files in memory.
        await devtools.send("Network.setCacheDisabled", { cacheDisabled: true });
      }
    } catch (error) {
      if (!this.#context.browser()?.isConnected()) throw lostBrowser(error);
    }
  }

  /** What the pages did since this was last asked. */
  take(): Performed {
    return this.#watch.take();
  }

  async view(shownText: string): Promise<View | undefined> {
    const page = this.#context.pages().at(-1);
    return page && within(2 * frozenMs, takeView(page, this.#options.findSecrets, shownText));
  }

  /** What a person could do on the page. */
  async survey(): Promise<Survey | undefined> {
    const page = this.#context.pages().at(-1);
    return page && within(frozenMs, takeSurvey(page));
  }

  /** What the page has asked of other hosts, and not got. */
  get lacking(): Lack[] {
    return this.#watch.lacking;
  }

  /** Says whether the trace could be written. */
  async saveTrace(path: string): Promise<boolean> {
    const saved = this.#context.tracing.stop({ path }).then(() => true);
    return (await within(30_000, saved).catch(() => false)) ?? false;
  }

  async close(): Promise<void> {
    await within(frozenMs, this.#context.close()).catch(() => {});
    await this.#proxy.close();
  }

  /** The newest window, as for a person. */
  get #page(): Page {
    const page = this.#context.pages().at(-1);
    if (!page) throw new Error("The app closed its last window");
    return page;
  }

  async #act(step: BrowserStep, url: URL | undefined, wait: Wait): Promise<Performed> {
    const options = () => ({ timeout: Math.max(wait.deadline - Date.now(), 1000) });
    if (url) await openPage(this.#page, url.href, options());
    if ("press" in step) await this.#page.keyboard.press(step.press);
    if ("expect" in step) {
      const { value, effect, download } = step.expect;
      const page = await this.#waitFor(wait, async () => {
        const state = await this.#read();
        const whole = value || effect || download ? await this.#effects.addTo(state) : state;
        return unmetPart(step.expect, whole) ? undefined : state;
      });
      return { page: page ?? (await this.#read()) };
    }
    const action = actionOf(step);
    if (!action) return {};
    const find = (target: Target) => this.#waitFor(wait, () => locate(this.#page, target, action.purpose));
    const control = await find(action.target);
    const goal = control && action.goal ? await find(action.goal) : control;
    if (!control || !goal) {
      const missing = (control && action.goal) ?? action.target;
      return { blocked: `Nothing on the page matches ${describeTarget(missing)}`, page: await this.#read() };
    }
    // On an idle page, a control that is covered or disabled gets little more time than one that is absent.
    const option = "select" in step ? step.value : undefined;
    const isFree = async () => !(await control.evaluate(isObstructed, option, options()));
    const isUsable =
      ["fill", "upload"].includes(action.purpose) ||
      (await isFree().catch(() => true)) ||
      (await this.#waitFor(wait, isFree));
    await action.act(control, isUsable ? options() : { timeout: lastTryMs }, goal);
    return {};
  }

  /** Gives up at the deadline, or sooner once neither the network nor the page's text has moved for a while. */
  async #waitFor<T>({ deadline, patienceMs }: Wait, find: () => Promise<T | undefined>): Promise<T | undefined> {
    let seen: string | undefined;
    let changedAt = 0;
    for (;;) {
      const found = await find().catch((error) => (isReplaced(error) ? undefined : Promise.reject(error)));
      if (found) return found;
      const { text } = await this.#read();
      if (text !== seen) [seen, changedAt] = [text, Date.now()];
      if (Date.now() >= Math.min(deadline, Math.max(changedAt, this.#watch.busyUntil()) + patienceMs)) return undefined;
      await sleep(pollMs);
    }
  }

  async #settle(startedAt: number, deadline: number): Promise<PageState> {
    const limit = Math.min(Date.now() + settleMs, deadline);
    const endedAt = Date.now();
    const untilQuiet = () =>
      Math.min(limit, Math.max(endedAt, this.#watch.busyUntil(startedAt)) + quietMs) - Date.now();
    while (untilQuiet() > 0) await sleep(untilQuiet());
    const page = this.#context.pages().at(-1);
    await page?.waitForLoadState("load", { timeout: Math.max(limit - Date.now(), 1) }).catch(() => {});
    return this.#read();
  }

  async #read(): Promise<PageState> {
    for (let tries = 0; tries < 50; tries += 1) {
      try {
        return await readPage(this.#page);
      } catch (error) {
        if (!isReplaced(error)) break;
        await sleep(pollMs);
      }
    }
    return { url: this.#context.pages().at(-1)?.url() ?? "about:blank", text: "" };
  }
}

async function within<T>(ms: number, promise: Promise<T>): Promise<T | undefined> {
  const timer = new AbortController();
  try {
    return await Promise.race([promise, sleep(ms, undefined, { signal: timer.signal })]);
  } finally {
    timer.abort();
  }
}
