import type { Answer } from "./answer.ts";
import { leavesOf } from "./json.ts";
import type { Prober } from "./prober.ts";
import { outlineOf, type Route, wordsOf } from "./route.ts";
import { isReference } from "./samples.ts";
import { plain, singular } from "./words.ts";

/** A route whose reply names a record, and where in the reply. */
export interface Supply {
  route: Route;
  source: string;
}

/** Tells which route can supply the record that a parameter or a field stands for. */
export class Supplies {
  readonly #prober: Prober;

  constructor(prober: Prober) {
    this.#prober = prober;
  }

  /** Where the values of a path's parameter come from: its own collection if that is known, creating before listing. */
  ofParam(route: Route, name: string): Supply | undefined {
    const before = outlineOf(route.path.slice(0, route.path.indexOf(`{${name}}`)));
    const noun = singular(wordsOf(before).at(-1));
    const isGeneric = /^(id\d*|pk|rest)$/.test(name);
    const { working } = this.#prober;
    const own = working.suppliersAmong(working.inCollection(before));
    const isOfFile = /^(file|download|upload|raw|image|media|attachment)$/.test(noun);
    const akin = working.suppliersAmong([
      ...working.suppliersNamed([noun, ...(plain(name).match(/^.*(?=id$)/) ?? [])]),
      ...(isOfFile ? working.suppliers.filter(({ upload }) => upload) : []),
    ]);
    const keys = [
      plain(name),
      ...(isGeneric || isReference(name) ? [] : [plain(name).replace(noun, "")]),
      "id",
      `${noun}id`,
      "uuid",
      "slug",
      "code",
      "key",
      "filename",
      "name",
    ];
    const isOther = (other: Route) => other !== route;
    const near = this.#firstWith([...own, ...akin].filter(isOther), keys);
    if (near || (isGeneric && noun)) return near;
    const creators = working.suppliers.filter((other) => other.method === "POST" && isOther(other));
    return this.#firstWith(creators, noun ? [plain(name)] : keys.slice(0, -1));
  }

  ofField(route: Route, name: string): Supply | undefined {
    const { working } = this.#prober;
    const isElsewhere = (other: Route) => other.path !== route.path;
    if (name === "sku") return this.#firstWith(working.suppliers.filter(isElsewhere), [name]);
    if (!isReference(name)) return undefined;
    const noun = singular(plain(name).replace(/(uu)?ids?$/, ""));
    const isParty = /^(from|to|source|target|sender|recipient|owner|author|assignee)/.test(noun);
    const parties = isParty ? working.suppliersNamed(["user", "account", "member", "author"]) : [];
    const candidates = [...working.suppliersNamed([noun]), ...parties].filter(isElsewhere);
    return this.#firstWith(candidates, ["id", plain(name), "uuid"]);
  }

  #firstWith(routes: Route[], keys: string[]): Supply | undefined {
    for (const route of routes) {
      const { head, base } = this.#prober.of(route).accepted ?? {};
      const source = sourceIn(head?.isAccepted ? head : base, keys);
      if (source) return { route, source };
    }
    return undefined;
  }
}

function sourceIn(answer: Answer | undefined, keys: string[]): string | undefined {
  const leaves = leavesOf(answer?.json).filter(
    ({ value }) => typeof value === "number" || (typeof value === "string" && value),
  );
  return keys
    .map((key) => leaves.find((leaf) => plain(leaf.key) === key && /^[\w.[\]]+$/.test(leaf.source)))
    .find(Boolean)?.source;
}
