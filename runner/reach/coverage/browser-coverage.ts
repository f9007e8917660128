import type { Page } from "playwright-core";
import type { CountedRange } from "../probe/protocol.ts";
import type { Origin } from "../scripts/origins.ts";
import { isDependency } from "../scripts/repository.ts";
import { isWebUrl, pathOf } from "../scripts/service-files.ts";
import { type SideView, traceOnce } from "../side-view.ts";
import { orNothing } from "../untrusted.ts";
import { type PageListener, PageRecorder, type ParsedScript } from "./page-recorder.ts";
import { emptyReading, type Reading } from "./reading.ts";

const maxScripts = 20_000;
const attachMs = 5000;
const tracingMs = 30_000;
const loopbackHost = /^(localhost|.*\.localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])$/;

/** What runs in the pages of one session. */
export class BrowserCoverage {
  readonly #view: SideView;
  readonly #pages = new Map<Page, Promise<PageRecorder | undefined>>();
  /** By id and URL: ids alone repeat when a page moves to another process. */
  readonly #scripts = new Map<string, { script: ParsedScript; origin: Promise<Origin | undefined> }>();
  #counts: { script: ParsedScript; origin: Promise<Origin | undefined>; ranges: CountedRange[] }[] = [];
  #hasGaps = false;

  readonly #listener: PageListener = {
    onScript: (script) => {
      if (!this.#isOwn(script.url)) return;
      if (this.#scripts.size >= maxScripts) return this.#listener.onGap();
      this.#scripts.set(`${script.scriptId} ${script.url}`, { script, origin: this.#trace(script) });
    },
    onCounts: ({ scriptId, url }, ranges) => {
      const known = this.#scripts.get(`${scriptId} ${url}`);
      if (this.#counts.length >= maxScripts) this.#listener.onGap();
      else if (known) this.#counts.push({ ...known, ranges });
    },
    onGap: () => {
      this.#hasGaps = true;
    },
  };

  constructor(view: SideView) {
    this.#view = view;
  }

  async attach(page: Page): Promise<void> {
    if (!this.#pages.has(page)) {
      const attached = this.#recorders().then((others) => PageRecorder.attach(page, this.#listener, others));
      this.#pages.set(page, orNothing(attached, attachMs));
    }
    if (!(await this.#pages.get(page))) this.#hasGaps = true;
  }

  async read(): Promise<Reading> {
    await Promise.all((await this.#recorders()).map((recorder) => recorder.collect()));
    const counts = this.#counts.splice(0);
    const origins = await orNothing(Promise.all(counts.map(({ origin }) => origin)), tracingMs);
    const reading = { ...emptyReading(), hasGaps: this.#hasGaps || !origins };
    for (const [index, { script, ranges }] of counts.entries()) {
      const origin = origins?.[index];
      if (origin) reading.scripts.push({ origin, ranges, isStartUp: false });
      else if (!isInline(script)) reading.untraced.push(pathOf(script.url));
    }
    return reading;
  }

  async close(): Promise<void> {
    await Promise.all((await this.#recorders()).map((recorder) => recorder.detach()));
    this.#pages.clear();
  }

  async #recorders(): Promise<PageRecorder[]> {
    const open = [...this.#pages].flatMap(([page, recorder]) => (page.isClosed() ? [] : [recorder]));
    return (await Promise.all(open)).filter((recorder) => recorder !== undefined);
  }

  /** Dev servers name the modules that they evaluate with a scheme of their own. */
  #isOwn(url: string): boolean {
    if (isDependency(url)) return false;
    if (!isWebUrl(url)) return /^(webpack|turbopack|rspack)[\w-]*:/.test(url);
    const { hostname } = new URL(url);
    return loopbackHost.test(hostname) || this.#view.services.some(({ service }) => service.spec.name === hostname);
  }

  async #trace(parsed: ParsedScript): Promise<Origin | undefined> {
    const { origins, services, scriptsByUrl } = this.#view;
    const { url, start } = parsed;
    const origin = await traceOnce(this.#view, parsed, async () => {
      const text = await parsed.readText();
      if (text === undefined) return undefined;
      return isInline(parsed) ? origins.embedded({ url, text }) : origins.of({ url, text }, services);
    });
    const others = scriptsByUrl.get(url)?.filter((other) => other.start.line !== start.line) ?? [];
    if (origin) scriptsByUrl.set(url, [...others, { start, origin }]);
    return origin;
  }
}

const isInline = ({ start }: ParsedScript) => start.line > 1 || start.column > 0;
