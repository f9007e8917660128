import type { Answer } from "./answer.ts";
import { asText, bareCall, type Call, encoded, variable } from "./call.ts";
import { leavesOf } from "./json.ts";
import { opensSession } from "./manners.ts";
import type { Prober } from "./prober.ts";
import {
  collectionOf,
  type Fields,
  fieldsOf,
  isItem,
  outlineOf,
  paramsOf,
  type Route,
  type Shape,
  takesBody,
  wordsOf,
} from "./route.ts";
import { isReference, sampleFields, sampleOf } from "./samples.ts";

/** A route whose reply names a record, and where in the reply. */
export interface Supply {
  route: Route;
  source: string;
}

const maxDepth = 4;

const plain = (name: string) => name.toLowerCase().replace(/[^a-z]/g, "");
const singular = (word = "") =>
  plain(word)
    .replace(/ies$/, "y")
    .replace(/(?<=x|ss|ch|sh)es$|(?<!s)s$/, "");
const nounOf = ({ path }: Route) => singular(wordsOf(path).at(-1));

/** Makes valid calls. Each side has its own ids, so a record is named by a variable that an earlier step saved. */
export class Records {
  readonly #prober: Prober;
  readonly #routes: Route[];
  readonly #known = new Map<string, string>();
  #count = 0;

  constructor(prober: Prober, routes: Route[]) {
    this.#prober = prober;
    this.#routes = routes;
  }

  /** May take episodes of its own, to make the records that the call needs. `isOwn`: one that no other call has. */
  async validCall(route: Route, { isOwn = route.method === "DELETE", withNew = false, depth = 0 } = {}): Promise<Call> {
    const { random } = this.#prober.ground;
    const params: Call["params"] = {};
    const names = paramsOf(route.path);
    for (const name of names) {
      const supply = this.supplyOf(route, name);
      const saved = supply && (await this.#obtain(supply, depth, isOwn && name === names.at(-1)));
      params[name] = saved ?? this.#madeUp(route, name);
    }
    const references = new Map<string, string | undefined>();
    for (const name of namesIn({ properties: { ...route.query, body: route.body ?? {} } })) {
      const supply = this.#supplyOfField(route, name);
      if (supply) references.set(name, await this.#obtain(supply, depth, false));
    }
    const refer = (name: string) => references.get(name) ?? references.get(`${name}s`);
    const required = (fields: Fields) =>
      Object.entries(fields)
        .filter(([, { isRequired }]) => isRequired)
        .map(([name, shape]): [string, string] => [
          name,
          asText([sampleOf(name, shape, random, refer)].flat()[0] ?? ""),
        ]);
    const properties = Object.fromEntries(Object.entries(fieldsOf(route)).filter(([, { isNew }]) => withNew || !isNew));
    const body =
      route.body?.type === "array" ? sampleOf("", route.body, random, refer) : sampleFields(properties, random, refer);
    return {
      ...bareCall(route),
      params,
      query: required(route.query),
      headers: Object.fromEntries(required(route.headers)),
      ...(takesBody(route) && { body, isForm: route.isForm }),
      anonymous: opensSession(route),
    };
  }

  /** Where the values of a path's parameter come from: its own collection if that is known, creating before listing. */
  supplyOf(route: Route, name: string): Supply | undefined {
    const before = outlineOf(route.path.slice(0, route.path.indexOf(`{${name}}`)));
    const noun = singular(wordsOf(before).at(-1));
    const isGeneric = /^(id\d*|pk|rest)$/.test(name);
    const candidates = this.#suppliers(route);
    const own = candidates.filter(({ path }) => collectionOf(path) === before);
    const akin = candidates.filter((other) => nounOf(other) === noun || `${nounOf(other)}id` === plain(name));
    const keys = [
      plain(name),
      ...(isGeneric || isReference(name) ? [] : [plain(name).replace(noun, "")]),
      "id",
      `${noun}id`,
      "uuid",
      "slug",
      "code",
      "key",
      "name",
    ];
    const others = candidates.filter((other) => other.method === "POST" && (!isGeneric || !noun));
    return (
      this.#firstWith([...own, ...akin], keys) ?? this.#firstWith(others, noun ? [plain(name)] : keys.slice(0, -1))
    );
  }

  newVariable({ route }: Supply): string {
    this.#count += 1;
    return `${nounOf(route) || "record"}${this.#count}`;
  }

  /** For after a delete, which may have taken a record that other calls share. */
  forget(reference: string): void {
    for (const [key, known] of this.#known) if (known === reference) this.#known.delete(key);
  }

  #supplyOfField(route: Route, name: string): Supply | undefined {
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

  async #obtain(supply: Supply, depth: number, isOwn: boolean): Promise<string | undefined> {
    const key = `${supply.route.method} ${supply.route.path} ${supply.source}`;
    const canMake = supply.route.method === "POST";
    if (depth >= maxDepth || (this.#known.has(key) && !(isOwn && canMake))) return this.#known.get(key);
    const call = await this.validCall(supply.route, { depth: depth + 1 });
    const name = this.newVariable(supply);
    const { head, base } = await this.#prober.try({ ...call, save: { [name]: supply.source } });
    if (!head?.isAccepted && !base?.isAccepted) return this.#known.get(key);
    if (!isOwn || !canMake) this.#known.set(key, variable(name));
    return variable(name);
  }

  /** The same for all routes of a collection, so that what one writes under a key another reads. */
  #madeUp(route: Route, name: string): string {
    const shape = route.params[name] ?? {};
    const key = route.path.slice(0, route.path.indexOf(`{${name}}`));
    const isId = /^(id\d*|pk)$/.test(name) && !shape.format && !shape.pattern;
    const value =
      shape.example ?? this.#known.get(key) ?? (isId ? 1 : sampleOf(name, shape, this.#prober.ground.random));
    this.#known.set(key, asText(value));
    return encoded(asText(value));
  }
}

function namesIn({ properties = {}, items }: Shape): string[] {
  return [
    ...Object.entries(properties).flatMap(([name, shape]) => [name, ...namesIn(shape)]),
    ...(items ? namesIn(items) : []),
  ];
}

function sourceIn(answer: Answer | undefined, keys: string[]): string | undefined {
  const leaves = leavesOf(answer?.json).filter(
    ({ value }) => typeof value === "number" || (typeof value === "string" && value),
  );
  return keys
    .map((key) => leaves.find((leaf) => plain(leaf.key) === key && /^[\w.[\]]+$/.test(leaf.source)))
    .find(Boolean)?.source;
}
