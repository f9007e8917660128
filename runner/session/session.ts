import { setTimeout as sleep } from "node:timers/promises";
import type { Browser } from "playwright-core";
import { isBrowserStep, parseRequestLine, type RunStep, type Step } from "../../crds/step.ts";
import { variablesIn } from "../../crds/variables.ts";
import { parseDuration } from "../../lib/duration.ts";
import type { Service } from "../side/service.ts";
import type { Side } from "../side/side.ts";
import { textOf } from "../supervisor/client.ts";
import { BrowserDriver } from "./browser/browser-driver.ts";
import { HttpDriver } from "./http-driver.ts";
import { Identity } from "./identity.ts";
import type { Limits, Observation, Performed } from "./observation.ts";
import { fillCommand, resolveStep, savedValue, type Variables } from "./variables.ts";

export interface SessionOptions {
  /** Called at the first browser step, so that a run without one needs no browser. */
  browser(): Promise<Browser>;
  traced: boolean;
}

/** One user on one side. A side has one session at a time, so every log line and call belongs to a step. */
export class Session {
  readonly #side: Side;
  readonly #options: SessionOptions;
  readonly #identity = new Identity();
  readonly #variables: Variables = new Map();
  /** Names that a step should have saved, and could not. */
  readonly #unsaved = new Set<string>();
  readonly #http: HttpDriver;
  #browser: BrowserDriver | undefined;

  constructor(side: Side, options: SessionOptions) {
    this.#side = side;
    this.#options = options;
    this.#http = new HttpDriver(side, this.#identity);
  }

  async perform(step: Step, limits: Limits): Promise<Observation> {
    if (isBrowserStep(step)) {
      this.#browser ??= await BrowserDriver.open(
        await this.#options.browser(),
        this.#side,
        this.#identity,
        this.#options.traced,
      );
    }
    const startedAt = Date.now();
    const resolved = resolveStep(step, this.#variables);
    const missing = variablesIn(step).find((name) => this.#unsaved.has(name));
    const performed = missing
      ? { blocked: `An earlier step could not save \${${missing}}` }
      : await this.#drive(resolved, limits);
    const durationMs = Date.now() - startedAt;
    this.#save(step, performed);
    const background = isBrowserStep(step) ? {} : this.#browser?.take();
    const base = { step, resolved, deadlineMs: limits.deadlineMs, durationMs, outages: [], log: "", calls: [] };
    return joined({ ...base, ...performed }, { ...background, ...(await this.#side.observe()) });
  }

  /** Adds what a step set off but did not wait for, such as a crash just after the reply. */
  async linger(last: Observation, ms: number): Promise<Observation> {
    await sleep(ms);
    return joined(last, { ...(await this.#side.observe()), ...this.#browser?.take() });
  }

  async screenshot(): Promise<Buffer | undefined> {
    return this.#browser?.screenshot();
  }

  async saveTrace(path: string): Promise<boolean> {
    return (this.#options.traced && (await this.#browser?.saveTrace(path))) ?? false;
  }

  async close(): Promise<void> {
    await Promise.all([this.#http.close(), this.#browser?.close()]);
  }

  async #drive(step: Step, limits: Limits): Promise<Performed> {
    const name = "service" in step ? step.service : undefined;
    const service = this.#side.service(name);
    if (!service) return { blocked: `This commit has no service ${name}` };
    if ("wait" in step) return sleep(parseDuration(step.wait), {});
    if ("parallel" in step) return {};
    if ("run" in step) return this.#run(step, service, limits.deadlineMs);

    const address = "request" in step ? parseRequestLine(step.request).path : "visit" in step ? step.visit : undefined;
    const url = address === undefined ? undefined : urlOn(service, address);
    if (typeof url === "string") return { blocked: url };
    if (isBrowserStep(step)) return (await this.#browser?.perform(step, url, limits)) ?? {};
    return url ? this.#http.perform(step, url, limits.deadlineMs) : {};
  }

  async #run(step: RunStep, service: Service, deadlineMs: number): Promise<Performed> {
    const { command, env } = fillCommand(step.run, this.#variables);
    const { exit, output } = await service.run(command, deadlineMs, { ...this.#side.runEnv, ...env }, step.stdin);
    const result = { exit, stdout: textOf(output, "stdout"), stderr: textOf(output, "stderr") };
    return { command: result, stuck: exit ? undefined : "command" };
  }

  #save(step: Step, performed: Performed): void {
    for (const [name, source] of Object.entries(("save" in step && step.save) || {})) {
      const value = savedValue(source, performed);
      if (value === undefined) this.#unsaved.add(name);
      else this.#unsaved.delete(name);
      this.#variables.set(name, value ?? null);
    }
  }
}

/** The URL, or why there is none. */
function urlOn(service: Service, address: string): URL | string {
  const origin = `http://localhost:${service.publicPort}`;
  // Joined as text, so that a path with two leading slashes stays a path.
  const text = /^https?:\/\//i.test(address) ? address : `${origin}${address.startsWith("/") ? "" : "/"}${address}`;
  if (!URL.canParse(text)) return `${address} is not an address`;
  if (service.spec.listens || !text.startsWith(origin)) return new URL(text);
  return `The service ${service.spec.name} has no server: give it start and port`;
}

function joined(first: Observation, later: Partial<Observation>): Observation {
  return {
    ...first,
    exchanges: [...(first.exchanges ?? []), ...(later.exchanges ?? [])],
    pageErrors: [...(first.pageErrors ?? []), ...(later.pageErrors ?? [])],
    outages: later.outages ?? first.outages,
    log: first.log + (later.log ?? ""),
    calls: [...first.calls, ...(later.calls ?? [])],
  };
}
