import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import {
  isBrowserStep,
  type MailStep,
  opensPage,
  parseRequestLine,
  type RequestStep,
  type RunStep,
  type StartStep,
  type Step,
} from "../../crds/step.ts";
import { variablesIn } from "../../crds/variables.ts";
import { parseDuration } from "../../lib/duration.ts";
import { errorLine } from "../checks/normalise.ts";
import { testEnv } from "../side/environment.ts";
import type { Side, SideActivity, SideNetwork } from "../side/side.ts";
import { textOf } from "../supervisor/client.ts";
import { BrowserDriver, type BrowserOptions } from "./browser/browser-driver.ts";
import { HttpDriver } from "./http-driver.ts";
import { Identity } from "./identity.ts";
import { Inbox } from "./inbox.ts";
import type { Limits, Observation, Performed, View } from "./observation.ts";
import { fillCommand, resolveStep, savedValue, type Variables } from "./variables.ts";

export interface SessionOptions extends BrowserOptions {
  /** Where the side's server is stuck, if it is. */
  frozenStack(): Promise<string | undefined>;
  /** Takes over at an upgrade step. Without it, the side takes over from itself. */
  heir?: Side;
}

const usesBrowser = (step: Step) => isBrowserStep(step) || opensPage(step);

const quiet: SideActivity = { outages: [], output: [], calls: [], spans: [] };

/** One user on one side. A side has one session at a time, so every log line and call belongs to a step. */
export class Session {
  #side: Side;
  /** Leads to the present side, so that the user keeps cookies and storage through an upgrade. */
  readonly #network: SideNetwork = {
    connect: (host, port) => this.#side.connect(host, port),
    isOwnHost: (host) => this.#side.isOwnHost(host),
  };
  readonly #options: SessionOptions;
  readonly #identity = new Identity();
  readonly #variables: Variables = new Map();
  /** Names that a step should have saved, and could not. */
  readonly #unsaved = new Set<string>();
  readonly #http: HttpDriver;
  #inbox: Inbox;
  /** Opened at the first browser step, so that a run without one needs no browser. */
  #browser: BrowserDriver | undefined;

  constructor(side: Side, options: SessionOptions) {
    this.#side = side;
    this.#options = options;
    this.#http = new HttpDriver(this.#network, this.#identity);
    this.#inbox = new Inbox(side);
  }

  async perform(step: Step, usual: Limits): Promise<Observation> {
    const limits = "run" in step && step.timeout ? { ...usual, deadlineMs: parseDuration(step.timeout) } : usual;
    if (usesBrowser(step)) this.#browser ??= await BrowserDriver.open(this.#network, this.#identity, this.#options);
    const traceId = randomBytes(16).toString("hex");
    this.#identity.traceparent = `00-${traceId}-${randomBytes(8).toString("hex")}-01`;
    const startedAt = Date.now();
    const resolved = resolveStep(step, this.#variables);
    const missing = variablesIn(step).find((name) => this.#unsaved.has(name));
    const performed = missing
      ? { blocked: `An earlier step could not save \${${missing}}` }
      : await this.#drive(resolved, limits);
    const timing = { startedAt, durationMs: Date.now() - startedAt, deadlineMs: limits.deadlineMs };
    this.#save(step, performed);

    const isUnanswered = performed.exchanges?.some(({ result }) => result === "unanswered");
    const frozenStack = isUnanswered ? await this.#options.frozenStack() : undefined;
    return this.linger(
      { step, resolved, traceId, decoys: this.#side.decoys, ...timing, ...quiet, ...performed, frozenStack },
      0,
    );
  }

  /** Adds what a step set off but did not wait for, such as a crash just after the reply. */
  async linger(last: Observation, ms: number): Promise<Observation> {
    if (ms > 0) await sleep(ms);
    const side = await this.#side.observe();
    const page = this.#browser?.take();
    return {
      ...last,
      exchanges: [...(last.exchanges ?? []), ...(page?.exchanges ?? [])],
      pageErrors: [...(last.pageErrors ?? []), ...(page?.pageErrors ?? [])],
      console: [...(last.console ?? []), ...(page?.console ?? [])],
      outages: side.outages,
      output: [...last.output, ...side.output],
      calls: [...last.calls, ...side.calls],
      spans: [...last.spans, ...side.spans],
    };
  }

  /** The browser, once a step has opened it. */
  get browser(): BrowserDriver | undefined {
    return this.#browser;
  }

  async view({ step, page, stuck }: Observation): Promise<View | undefined> {
    return usesBrowser(step) && !stuck ? this.#browser?.view(page?.text ?? "") : undefined;
  }

  async saveTrace(path: string): Promise<boolean> {
    return (this.#options.traced && (await this.#browser?.saveTrace(path))) ?? false;
  }

  async close(): Promise<void> {
    await Promise.all([this.#http.close(), this.#browser?.close()]);
  }

  async #drive(step: Step, limits: Limits): Promise<Performed> {
    if ("wait" in step) return sleep(parseDuration(step.wait), {});
    if ("run" in step) return this.#run(step, limits.deadlineMs);
    if ("start" in step) return this.#start(step);
    if ("upgrade" in step) return this.#upgrade();
    if ("mail" in step) return this.#mail(step, limits);
    if ("request" in step) return this.#request(step, limits.deadlineMs);
    if ("parallel" in step) {
      const all = await Promise.all(step.parallel.map((request) => this.#request(request, limits.deadlineMs)));
      const exchanges = all.flatMap((one) => one.exchanges ?? []);
      return {
        blocked: all.find((one) => one.blocked)?.blocked,
        exchanges,
        replies: all.map((one) => one.replies?.[0]),
      };
    }
    const url = "visit" in step ? this.#urlOf(step.visit, step.service) : undefined;
    return typeof url === "string" ? { blocked: url } : ((await this.#browser?.perform(step, url, limits)) ?? {});
  }

  async #request(step: RequestStep, deadlineMs: number): Promise<Performed> {
    const url = this.#urlOf(parseRequestLine(step.request).path, step.service);
    return typeof url === "string" ? { blocked: url } : this.#http.perform(step, url, deadlineMs);
  }

  async #mail(step: MailStep, limits: Limits): Promise<Performed> {
    const mail = await this.#inbox.open(step, limits.deadlineMs);
    return { mail, ...(step.follow && mail.link && (await this.#drive({ visit: mail.link }, limits))) };
  }

  async #upgrade(): Promise<Performed> {
    const [former, heir] = [this.#side, this.#options.heir ?? this.#side];
    await this.#browser?.leave();
    const result = await heir.takeOver(former);
    [this.#side, this.#inbox] = [heir, new Inbox(heir)];
    return result;
  }

  async #run(step: RunStep, deadlineMs: number): Promise<Performed> {
    const service = this.#side.service(step.service);
    if (!service) return { blocked: `This commit has no service ${step.service}` };
    // Tests start servers of their own, often on the same port.
    if (step.tests) await service.stop(0);
    const { command, env } = fillCommand(step.run, this.#variables);
    const { exit, output } = await service.runStep(
      command,
      deadlineMs,
      { ...(step.tests && testEnv), ...env, TRACEPARENT: this.#identity.traceparent },
      step.stdin,
    );
    const result = { exit, stdout: textOf(output, "stdout"), stderr: textOf(output, "stderr") };
    return { command: result, stuck: exit ? undefined : "command" };
  }

  async #start(step: StartStep): Promise<Performed> {
    const service = this.#side.service(step.service);
    if (!service?.spec.listens) return { blocked: "This commit has no such server" };
    await service.stop(0);
    const failure = await service.start(this.#side.startMs, step.start);
    if (!failure) return {};
    await service.stop(0);
    return { blocked: [`The server ${failure.what}`, errorLine(failure.log)].filter(Boolean).join(": ") };
  }

  /** The URL, or why there is none. */
  #urlOf(address: string, serviceName: string | undefined): URL | string {
    const service = this.#side.service(serviceName);
    if (!service) return `This commit has no service ${serviceName}`;
    const isWhole = /^https?:\/\//i.test(address);
    if (!isWhole && !service.spec.listens)
      return `The service ${service.spec.name} has no server: give it start and port`;
    // Joined as text, so that a path with two leading slashes stays a path.
    const text = isWhole ? address : `${service.origin}${address.startsWith("/") ? "" : "/"}${address}`;
    return URL.canParse(text) ? new URL(text) : `${address} is not an address`;
  }

  #save(step: Step, { replies, command, mail }: Performed): void {
    for (const [index, part] of ("parallel" in step ? step.parallel : [step]).entries()) {
      for (const [name, source] of Object.entries(("save" in part && part.save) || {})) {
        const value = savedValue(source, { reply: replies?.[index], command, mail });
        if (value === undefined) this.#unsaved.add(name);
        else this.#unsaved.delete(name);
        this.#variables.set(name, value ?? null);
      }
    }
  }
}
