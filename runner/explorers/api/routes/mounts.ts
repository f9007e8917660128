import type { Code } from "./code.ts";
import { filesOf, importOf, pathIn } from "./names.ts";
import { argumentsAt, routerBefore } from "./syntax.ts";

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
  /(?:\b(\w+)|(?<=\)))\s{0,40}\.(use|route|Route|register|mount|Mount|Handle|register_blueprint|include_router|add_namespace)\(/g;
const prefixOption = /\b(?:url_)?prefix["']?\s{0,9}[:=]\s{0,9}([^\s,)}]+)/;
const making = /\b(\w+)(?:: ?[\w.]+)? :?= (?:new )?(?:\w+\.)??(?:(\w+)\.)?(\w+)(?:<[^\n(]{0,200}>)?\(/g;

/** The prefixes that routers are given, where they are made and where they are mounted. */
export class Mounts {
  readonly #code: Code;
  readonly #mounts: Mount[] = [];
  readonly #made = new Map<string, { prefix: string; parent?: string }>();

  constructor(code: Code) {
    this.#code = code;
    for (const [file, text] of code.files) {
      this.#readRouters(file, text);
    }
    for (const [file, text] of code.files) {
      this.#readMounts(file, text);
      if (file.endsWith(".go")) this.#readHandOvers(file, text);
    }
  }

  prefixesOf(used: Site, depth = 0): string[] {
    const site = this.#homeOf(used);
    const { prefix: own = "", parent } = this.#made.get(`${site.file} ${site.router}`) ?? {};
    if (depth > 5) return [own];
    if (parent) return this.prefixesOf({ ...site, router: parent }, depth + 1).map((outer) => outer + own);
    const holding = this.#mounts.filter((mount) => mount.holds(site));
    // The mount that is nearest in the router's own file hides those of the file as a whole.
    const inFile = holding.filter(({ parent }) => parent.file === site.file);
    const enclosing = inFile.findLast(({ parent }) => parent.at < site.at);
    const nearest = enclosing ? [enclosing] : inFile.length > 0 ? inFile : holding;
    const prefixes = nearest
      .slice(0, 3)
      .flatMap((mount) => this.prefixesOf(mount.parent, depth + 1).map((outer) => outer + mount.prefix + own));
    return prefixes.length > 0 ? [...new Set(prefixes)].slice(0, 3) : [own];
  }

  /** A blueprint is often made in one file and given its routes in others. */
  #homeOf(site: Site): Site {
    const { file, router } = site;
    if (!file.endsWith(".py") || this.#made.has(`${file} ${router}`)) return site;
    const { module, original } = importOf(router, router, this.#code.files.get(file) ?? "");
    const home = filesOf(this.#code, module ?? "", file).find((other) => this.#made.has(`${other} ${original}`));
    return home ? { file: home, router: original, at: 0 } : site;
  }

  /** Go hands a group to the function that fills it: `users.Register(api.Group("/users"))`. */
  #readHandOvers(file: string, text: string): void {
    const calls = text.matchAll(/\b(?:(\w+)\.)?(\w+)\((\w+)(?:\.Group\("([^"]*)"\))?[,)]/g);
    for (const { 1: owner, 2: name = "", 3: router = "", 4: prefix, index: at } of [...calls].slice(
      0,
      10 * maxInFile,
    )) {
      if (prefix === undefined && !this.#made.get(`${file} ${router}`)?.prefix) continue;
      const body = this.#code.definitionOf(name, `${owner}/`) ?? "\0";
      const holds = (site: Site) => {
        const start = this.#code.files.get(site.file)?.indexOf(body) ?? -1;
        return start >= 0 && site.at > start && site.at < start + body.length;
      };
      this.#mounts.push({ parent: { file, router, at }, prefix: prefix ?? "", holds });
    }
  }

  #readRouters(file: string, text: string): void {
    for (const { 0: found, 1: name, 2: owner, 3: maker = "", index } of text.matchAll(making)) {
      if (!/Router|Blueprint|Hono|^(Group|PathPrefix|basePath|Namespace|namespace|Api)$/.test(maker)) continue;
      const { parts, end } = argumentsAt(text, index + found.length - 1);
      const isChild = /^(Group|PathPrefix|basePath)$/.test(maker);
      const chained = /^\s*\.(?:basePath|prefix)\(([^)]*)\)/.exec(text.slice(end, end + 200))?.[1];
      const written = isChild ? parts[0] : (prefixOption.exec(parts.join())?.[1] ?? chained);
      const parent = isChild && owner !== name ? owner : undefined;
      this.#made.set(`${file} ${name}`, { prefix: pathIn(this.#code, written, file) ?? "", parent });
    }
    for (const [, name, written] of text.matchAll(/\b(\w+)\.prefix\(([^)\n]{1,100})\)/g)) {
      this.#made.set(`${file} ${name}`, { prefix: pathIn(this.#code, written, file) ?? "" });
    }
  }

  #readMounts(file: string, text: string): void {
    for (const { 0: found, 1: receiver, 2: verb, index: at } of [...text.matchAll(mounting)].slice(0, maxInFile)) {
      const { parts, end } = argumentsAt(text, at + found.length - 1);
      const router = receiver ?? routerBefore(text, at);
      const leading = pathIn(this.#code, parts[0], file);
      const option = pathIn(this.#code, prefixOption.exec(parts.slice(1).at(-1) ?? "")?.[1], file);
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
    const imported = module === undefined ? [] : filesOf(this.#code, module, parent.file);
    const files = imported.length > 0 ? imported : [member, name].flatMap((one) => this.#code.filesDefining(one ?? ""));
    const routerName = [member, original].find((one) => files.some((file) => this.#made.has(`${file} ${one}`)));
    const body = this.#code.definitionOf(member ?? name, parent.file) ?? this.#code.definitionOf(name, parent.file);
    const start = body ? text.indexOf(body) : -1;
    return ({ file, router, at }) =>
      file === parent.file
        ? start >= 0 && at > start && at < start + (body?.length ?? 0)
        : files.includes(file) && (routerName === undefined || router === routerName);
  }
}
