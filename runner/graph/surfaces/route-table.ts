import { outlineOf, toTemplate } from "../../explorers/api/route.ts";
import type { Node } from "../graph.ts";
import { Multimap } from "../multimap.ts";
import { sharedLength } from "../resolve/modules.ts";
import { holes } from "../resolve/texts.ts";
import type { Services } from "../services.ts";
import type { Request } from "./requests.ts";
import { anyMethod } from "./surface.ts";

const any = "{}";

interface Entry {
  node: Node;
  method: string;
  segments: string[];
}

const segmentsOf = (outline: string) => outline.split("/").filter(Boolean);

function split(address: string): { origin: string; path: string } {
  const [, origin = "", rest = ""] = /^((?:\w+:)?\/\/[^/]*|\uE000[^/]*|)(.*)$/s.exec(address) ?? [];
  return { origin, path: rest.replace(holes, any) };
}

/** An address that is all holes leads nowhere. */
export function mayLeadToRoute({ address }: Request): boolean {
  const { path } = split(address);
  return path.startsWith("/") && /[a-z]/i.test(path.replace(/[?#].*/s, ""));
}

/** Finds the routes that an address leads to. */
export class RouteTable {
  readonly #byLength = new Multimap<number, Entry>();

  constructor(surfaces: Node[]) {
    for (const node of surfaces.filter(({ kind }) => kind !== "command")) {
      const [method = "", path = ""] = node.kind === "page" ? ["GET", node.name] : node.name.split(" ");
      const segments = segmentsOf(outlineOf(toTemplate(path)));
      this.#byLength.add(segments.length, { node, method, segments });
    }
  }

  /** Those that fit best. In `path`, `{}` is a segment that is not known. */
  find(method: string | undefined, path: string, fits: (node: Node) => boolean = () => true): Node[] {
    const asked = segmentsOf(path.replace(/[?#].*/s, "")).map((one) => one.replace(/(?<=\w)\{\}$/, ""));
    const found = this.#byLength
      .get(asked.length)
      .filter(
        (entry) =>
          (!method || entry.method === method || entry.method === anyMethod) &&
          entry.segments.every((one, index) => one === asked[index] || one.includes(any)) &&
          fits(entry.node),
      );
    return best(found, ({ segments }) => segments.filter((one) => !one.includes(any)).length).map(({ node }) => node);
  }

  /** `from` makes the request. A stranger's host leads nowhere. */
  targetsOf({ method, address }: Request, from: Node, services: Services): Node[] {
    const { origin, path } = split(address);
    const named = services.at(origin, from.service);
    if (named === "stranger") return [];
    const hasWord = ({ name }: Node) =>
      segmentsOf(path).some((word) => name.includes(`/${word.replace(/\W.*/s, "")}`) && /^\w/.test(word));
    const found = this.find(
      method,
      named.prefix + path,
      (node) => node !== from && hasWord(node) && (!named.service || !node.service || node.service === named.service),
    );
    // A page asks its own server, and a server asks another.
    const likely = best(found, ({ service }) => Number((service === from.service) === (origin === "")));
    return origin
      ? likely
      : best(likely, ({ file }) => Math.min(2, sharedLength(file.split("/"), from.file.split("/"))));
  }
}

function best<T>(items: T[], scoreOf: (item: T) => number): T[] {
  const top = items.reduce((most, item) => Math.max(most, scoreOf(item)), 0);
  return items.filter((item) => scoreOf(item) === top);
}
