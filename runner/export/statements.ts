import type { Reproduction } from "../../crds/reproduction.ts";
import {
  type BrowserStep,
  type MailStep,
  parseRequestLine,
  type RequestStep,
  type RunStep,
  type Step,
  type UpgradeStep,
} from "../../crds/step.ts";
import { parseDuration } from "../../lib/duration.ts";
import { uncaught } from "../checks/crash.ts";
import { followsRedirects } from "../session/request.ts";
import { fillCommand } from "../session/variables.ts";
import { literal, objectOf, Scope } from "./expressions.ts";
import type { Helper } from "./spec-helpers.ts";

type ExportableStep = Exclude<Step, MailStep | UpgradeStep>;

export const isExportable = (step: Step): step is ExportableStep => !("mail" in step || "upgrade" in step);

/** Turns the steps of one workflow, in order, into the statements of a test, and notes what those need. */
export class StatementWriter {
  readonly helpers = new Set<Helper>();
  /** Those that a step addresses by name. */
  readonly namedServices = new Set<string>();
  readonly #scope = new Scope();
  readonly #services: NonNullable<Reproduction["services"]>;
  readonly #origin: string;

  constructor(services: Reproduction["services"], origin: string) {
    this.#services = services ?? {};
    this.#origin = origin;
  }

  /** `number` keeps the names of results apart. */
  write(step: ExportableStep, number: number): string[] {
    if ("wait" in step) return [`await sleep(${parseDuration(step.wait)});`];
    if ("run" in step) return this.#run(step, `command${number}`);
    if ("start" in step) return [`// Start the server with ${literal(step.start)}.`];
    if ("request" in step) {
      const reply = `reply${number}`;
      return [`const ${reply} = await ${this.#send(step)};`, ...this.#check(step, reply), ...this.#save(step, reply)];
    }
    if (!("parallel" in step)) return [`await user.${this.#browse(step)};`];

    const replies = `replies${number}`;
    const statuses = step.expect?.statuses.toSorted();
    return [
      `const ${replies} = await Promise.all([`,
      ...step.parallel.map((request) => `  ${this.#send(request)},`),
      "]);",
      ...(statuses ? [`expect(${replies}.map((reply) => reply.status).sort()).toEqual(${literal(statuses)});`] : []),
      ...step.parallel.flatMap((request, index) => this.#check(request, `${replies}[${index}]`, statuses)),
      ...step.parallel.flatMap((request, index) => this.#save(request, `${replies}[${index}]`)),
    ];
  }

  #browse(step: BrowserStep): string {
    this.helpers.add("browser");
    const call = (name: string, ...values: unknown[]) =>
      `${name}(${values.map((value) => this.#scope.value(value)).join(", ")})`;
    if ("visit" in step) return `visit(${this.#url(step.visit, step.service)})`;
    if ("click" in step) return call("click", step.click);
    if ("doubleClick" in step) return call("doubleClick", step.doubleClick);
    if ("hover" in step) return call("hover", step.hover);
    if ("drag" in step) return call("drag", step.drag, step.to);
    if ("fill" in step) return call("fill", step.fill, step.value);
    if ("select" in step) return call("select", step.select, step.value);
    if ("check" in step) return call("check", step.check);
    if ("uncheck" in step) return call("uncheck", step.uncheck);
    if ("upload" in step) return call("upload", step.upload, step.file, step.content, step.encoding ?? "utf8");
    return "press" in step ? call("press", step.press) : call("sees", step.expect);
  }

  #url(address: string, service: string | undefined): string {
    this.helpers.add("address");
    if (service) this.namedServices.add(service);
    const path = address.startsWith(`${this.#origin}/`) ? address.slice(this.#origin.length) : address;
    return `at(${this.#scope.address(path)}${service ? `, SERVICE_URLS[${literal(service)}]` : ""})`;
  }

  #send(step: RequestStep): string {
    this.helpers.add("request");
    const { method, path } = parseRequestLine(step.request);
    const options = objectOf({
      headers: step.headers && this.#scope.value(step.headers),
      json: "json" in step ? this.#scope.json(step.json) : undefined,
      form: step.form && this.#scope.value(step.form),
      multipart: step.multipart && this.#scope.value(step.multipart),
      body: step.body && this.#scope.value(step.body),
      anonymous: step.anonymous ? "true" : undefined,
      maxRedirects: followsRedirects(step) ? undefined : "0",
    });
    return `send(request, "${method}", ${this.#url(path, step.service)}${options === "{}" ? "" : `, ${options}`})`;
  }

  #check({ expect = {} }: RequestStep, reply: string, statuses?: number[]): string[] {
    if ("json" in expect) this.helpers.add("subset");
    const status = `expect(${reply}.status, ${reply}.summary)`;
    return [
      ...(expect.status ? [`${status}.toBe(${expect.status});`] : statuses ? [] : [`${status}.toBeLessThan(500);`]),
      ...(expect.text ? [`expect(${reply}.text).toContain(${this.#scope.value(expect.text)});`] : []),
      ...(expect.noText ? [`expect(${reply}.text).not.toContain(${this.#scope.value(expect.noText)});`] : []),
      ...("json" in expect ? [`expectSubset(JSON.parse(${reply}.text), ${this.#scope.json(expect.json)});`] : []),
    ];
  }

  #run(step: RunStep, result: string): string[] {
    this.helpers.add("command");
    const { command, env } = fillCommand(step.run, new Map([...this.#scope.names].map((name) => [name, name])));
    const values = Object.entries(env).map(([variable, name]) => [variable, `asText(saved.${name})`]);
    const names = Object.keys(this.#services);
    const dir = this.#services[step.service ?? (names.length === 1 ? `${names[0]}` : "web")]?.dir;
    const options = objectOf({
      cwd: dir && literal(dir),
      timeout: step.timeout && String(parseDuration(step.timeout)),
      input: step.stdin && this.#scope.value(step.stdin),
      env: values.length > 0 ? objectOf(Object.fromEntries(values)) : undefined,
    });
    const { exitCode = 0, ...streams } = step.expect ?? {};
    return [
      `const ${result} = run(${literal(command)}${options === "{}" ? "" : `, ${options}`});`,
      exitCode === "any"
        ? `expect(${result}.stderr).not.toMatch(${uncaught});`
        : `expect(${result}.status, ${result}.stderr).toBe(${exitCode});`,
      ...(["stdout", "stderr"] as const)
        .filter((stream) => streams[stream] !== undefined)
        .map((stream) => `expect(${result}.${stream}).toContain(${this.#scope.value(streams[stream])});`),
      ...this.#save(step, result),
    ];
  }

  #save(step: RequestStep | RunStep, result: string): string[] {
    return Object.entries(step.save ?? {}).flatMap(([name, source]) => {
      this.helpers.add("variables");
      this.#scope.names.add(name);
      const value = savedValue(source, result, `${result}.${"run" in step ? "stdout" : "text"}`);
      return [`saved.${name} = ${value};`, `expect(saved.${name}, ${literal(source)}).toBeDefined();`];
    });
  }
}

function savedValue(source: string, result: string, text: string): string {
  if (source === "status") return `${result}.status`;
  if (source.startsWith("headers."))
    return `${result}.headers[${literal(source.slice("headers.".length).toLowerCase())}]`;
  if (!source.startsWith("json")) return `${text}.trim()`;
  const [, ...path] = source.split(/[.[\]]+/).filter(Boolean);
  return `JSON.parse(${text})${path.map((key) => (/^[A-Za-z_]\w*$/.test(key) ? `?.${key}` : `?.[${literal(key)}]`)).join("")}`;
}
