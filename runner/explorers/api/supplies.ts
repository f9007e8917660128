import type { Answer } from "./answer.ts";
import { leavesOf } from "./json.ts";
import type { Prober } from "./prober.ts";
import { collectionOf, isItem, outlineOf, type Route, wordsOf } from "./route.ts";
import { isReference } from "./samples.ts";

/** A route whose reply names a record, and where in the reply. */
export interface Supply {
  route: Route;
  source: string;
}

const plain = (name: string) => name.toLowerCase().replace(/[^a-z]/g, "");
const singular = (word = "") =>
  plain(word)
    .replace(/ies$/, "y")
    .replace(/(?<=x|ss|ch|sh)es$|(?<!s)s$/, "");
export const nounOf = ({ path }: Route) => singular(wordsOf(path).at(-1));

/** Tells which route can supply the record that a parameter or a field stands for. */
export class Supplies {
  readonly #prober: Prober;
  readonly #routes: Route[];

  constructor(prober: Prober, routes: Route[]) {
    this.#prober = prober;
    this.#routes = routes;
  }

  /** Where the values of a path's parameter come from: its own collection if that is known, creating before listing. */
  ofParam(route: Route, name: string): Supply | undefined {
    const before = outlineOf(route.path.slice(0, route.path.indexOf(`{${name}}`)));
    const noun = singular(wordsOf(before).at(-1));
    const isGeneric = /^(id\d*|pk|rest)$/.test(name);
    const candidates = this.#suppliers(route);
    const own = candidates.filter(({ path }) => collectionOf(path) === before);
    const isOfFile = /^(file|download|upload|raw|image|media|attachment)$/.test(noun);
    const akin = candidates.filter(
      (other) => nounOf(other) === noun || `${nounOf(other)}id` === plain(name) || (isOfFile && other.upload),
    );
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
    const others = candidates.filter((other) => other.method === "POST" && (!isGeneric || !noun));
    return (
      this.#firstWith([...own, ...akin], keys) ?? this.#firstWith(others, noun ? [plain(name)] : keys.slice(0, -1))
    );
  }

  ofField(route: Route, name: string): Supply | undefined {
    const noun = singular(plain(name).replace(/(uu)?ids?$/, ""));
    const candidates = this.#suppliers(route).filter((other) => other.path !== route.path);
    if (isReference(name)) {
      const named = candidates.filter((other) => nounOf(other) === noun);
      const isParty = /^(from|to|source|target|sender|recipient|owner|author|assignee)/.test(noun);
      const parties = isParty ? candidates.filter((other) => /^(user|account|member|author)$/.test(nounOf(other))) : [];
      return this.#firstWith([...named, ...parties], ["id", plain(name), "uuid"]);
    }
    return name === "sku" ? this.#firstWith(candidates, [name]) : undefined;
  }

  #suppliers(asker: Route): Route[] {
    const worked = this.#routes.filter((route) => route !== asker && !isItem(route) && this.#prober.of(route).accepted);
    return ["POST", "GET"].flatMap((method) => worked.filter((route) => route.method === method));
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
