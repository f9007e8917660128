import { posix } from "node:path";
import { argumentsAt, type Code, literal } from "./code.ts";

/** Where a route is declared: on which router, and at which place in which file. */
export interface Site {
  file: string;
  router: string;
  at: number;
}

interface Mount {
  parent: Site;
  prefix: string;
  holds(site: Site): boolean;
}

const maxInFile = 200;

const mounting =
  /\b(\w+)\s{0,40}\.(use|route|Route|register|mount|Mount|Handle|register_blueprint|include_router|add_namespace)\(/g;
const prefixOption = /\b(?:url_)?prefix["']?\s{0,9}[:=]\s{0,9}([^\s,)}]+)/;
const making = /\b(\w+)(?:: ?[\w.]+)? :?= (?:new )?(?:(\w+)\.)?(\w+)(?:<[^\n(]{0,200}>)?\(/g;

/** The prefixes that routers are given, where they are made and where they are mounted. */
export class Mounts {
  readonly #code: Code;
  readonly #mounts: Mount[] = [];
  readonly #made = new Map<string, { prefix: string; parent?: string }>();

  constructor(code: Code) {
    this.#code = code;
    for (const [file, text] of code.files) {
      this.#readRouters(file, text);
      this.#readMounts(file, text);
    }
  }

  prefixesOf(site: Site, depth = 0): string[] {
    const { prefix: own = "", parent } = this.#made.get(`${site.file} ${site.router}`) ?? {};
    if (depth > 5) return [own];
    if (parent) return this.prefixesOf({ ...site, router: parent }, depth + 1).map((outer) => outer + own);
    const holding = this.#mounts.filter((mount) => mount.holds(site));
    const inline = holding.findLast((mount) => mount.parent.file === site.file && mount.parent.at < site.at);
    const prefixes = (inline ? [inline] : holding.slice(0, 3)).flatMap((mount) =>
      this.prefixesOf(mount.parent, depth + 1).map((outer) => outer + mount.prefix + own),
    );
    return prefixes.length > 0 ? [...new Set(prefixes)].slice(0, 3) : [own];
  }

  /** A literal, or a constant that holds one. */
  textOf(expression: string | undefined, file: string): string | undefined {
    const constant = (name: string) => {
      const definition = this.#code.definitionOf(name.split(".").at(-1) ?? "", file);
      return /^[^=\n]*= ?["'`](\/[^"'`\n]*)["'`]/.exec(definition ?? "")?.[1];
    };
    if (expression === undefined || expression.length > 300) return undefined;
    const pieces = expression.split(/ ?\+ ?(?=["'`\w])/).map((piece) => literal(piece) ?? constant(piece));
    if (pieces.includes(undefined)) return literal(expression);
    const placeholder = expression.startsWith("f") ? /\{([\w.]+)\}/g : /\$\{([\w.]+)\}/g;
    return pieces.join("").replace(placeholder, (_, name) => constant(name) ?? `{${name}}`);
  }

  #readRouters(file: string, text: string): void {
    for (const { 0: found, 1: name, 2: owner, 3: maker = "", index } of text.matchAll(making)) {
      if (!/Router|Blueprint|Hono|^(Group|PathPrefix|basePath|Namespace|namespace|Api)$/.test(maker)) continue;
      const { parts, end } = argumentsAt(text, index + found.length - 1);
      const isChild = /^(Group|PathPrefix|basePath)$/.test(maker);
      const chained = /^\s*\.(?:basePath|prefix)\(([^)]*)\)/.exec(text.slice(end, end + 200))?.[1];
      const written = isChild ? parts[0] : (prefixOption.exec(parts.join())?.[1] ?? chained);
      const parent = isChild && owner !== name ? owner : undefined;
      this.#made.set(`${file} ${name}`, { prefix: this.textOf(written, file) ?? "", parent });
    }
    for (const [, name, written] of text.matchAll(/\b(\w+)\.prefix\(([^)\n]{1,100})\)/g)) {
      this.#made.set(`${file} ${name}`, { prefix: this.textOf(written, file) ?? "" });
    }
  }

  #readMounts(file: string, text: string): void {
    for (const { 0: found, 1: router = "", 2: verb, index: at } of [...text.matchAll(mounting)].slice(0, maxInFile)) {
      const { parts, end } = argumentsAt(text, at + found.length - 1);
      const leading = this.textOf(parts[0], file);
      const option = this.textOf(prefixOption.exec(parts.slice(1).at(-1) ?? "")?.[1], file);
      const child = (/register|include|add_/.test(verb ?? "") ? parts[0] : parts.at(-1)) ?? "";
      const stripped = /^http\.StripPrefix\("([^"]*)", (.*)\)$/.exec(child);
      if ((leading !== undefined && parts.length < 2) || (verb === "Handle" && !stripped)) continue;
      const isInline = /^(async\b|func\b|function\b|\(|\w+ =>)/.test(child);
      const holds = isInline
        ? (site: Site) => site.file === file && site.at > at && site.at < end
        : this.#matcher(stripped?.[2] ?? child, { file, router, at });
      const prefix = (stripped?.[1] ?? option ?? leading ?? "").replace(/\/\*?$/, "");
      this.#mounts.push({ parent: { file, router, at }, prefix, holds });
    }
  }

  /** Tells the sites of the router that `child` names, such as `users`, `users.router` or `require("./users")`. */
  #matcher(child: string, parent: Site): Mount["holds"] {
    const text = this.#code.files.get(parent.file) ?? "";
    const [name = "", member] = child.match(/\w+/g) ?? [];
    if (this.#made.has(`${parent.file} ${name}`)) {
      return ({ file, router }) => file === parent.file && router === name && name !== parent.router;
    }
    const { module, original } = importOf(name, child, text);
    const imported = module === undefined ? [] : this.#filesOf(module, parent.file);
    const files = imported.length > 0 ? imported : [member, name].flatMap((one) => this.#code.filesDefining(one ?? ""));
    const routerName = [member, original].find((one) => files.some((file) => this.#made.has(`${file} ${one}`)));
    const body = this.#code.definitionOf(member ?? name, parent.file) ?? this.#code.definitionOf(name, parent.file);
    const start = body ? text.indexOf(body) : -1;
    return ({ file, router, at }) =>
      file === parent.file
        ? start >= 0 && at > start && at < start + (body?.length ?? 0)
        : files.includes(file) && (routerName === undefined || router === routerName);
  }

  #filesOf(module: string, from: string): string[] {
    const bare = (path: string) => path.replace(/(\/(index|__init__))?\.([cm]?[jt]sx?|py)$/, "");
    const files = [...this.#code.files.keys()];
    const ending = (tail: string) => files.filter((file) => `/${bare(file)}`.endsWith(`/${tail}`));
    if (!from.endsWith(".py")) {
      return ending(
        bare(module.startsWith(".") ? posix.join(posix.dirname(from), module) : module.replace(/^\W+/, "")),
      );
    }
    const path = module.replace(/^\.+/, "").replaceAll(".", "/");
    const asModule = ending(path);
    return asModule.length > 0 ? asModule : ending(posix.dirname(path));
  }
}

function importOf(name: string, child: string, text: string): { module?: string; original: string } {
  const inPlace = /^(?:require|import)\(["']([^"']+)/.exec(child)?.[1];
  if (inPlace) return { module: inPlace, original: name };
  const original = new RegExp(String.raw`\b(\w+) as ${name}\b`).exec(text)?.[1] ?? name;
  const script = String.raw`\b(?:import|const|let|var) [\w\s,{}*]{0,300}?\b${name}\b[\w\s,{}]{0,300}?(?:from |= require\()["']([^"']+)`;
  const python = String.raw`^[ \t]*from ([\w.]+) import (?:\([\w\s,]{0,500}|[\w ,]{0,300})\b${name}\b`;
  const from = new RegExp(python, "m").exec(text)?.[1];
  return { module: from ? `${from}.${original}` : new RegExp(script).exec(text)?.[1], original };
}
