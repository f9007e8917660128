import { asText } from "../../../lib/json.ts";
import { bareCall, type Call, encoded, variable } from "./call.ts";
import { sampleFiles } from "./files.ts";
import { opensSession } from "./manners.ts";
import type { Prober } from "./prober.ts";
import { fieldsOf, paramsOf, type Route, takesBody } from "./route.ts";
import { sampleFields, sampleOf } from "./samples.ts";
import type { Fields, Shape } from "./shape.ts";
import { Supplies, type Supply } from "./supplies.ts";
import { nounOf } from "./words.ts";

const maxDepth = 4;

/** Makes valid calls. Each side has its own ids, so a record is named by a variable that an earlier step saved. */
export class Records {
  readonly #prober: Prober;
  readonly supplies: Supplies;
  readonly #known = new Map<string, string>();
  #count = 0;

  constructor(prober: Prober) {
    this.#prober = prober;
    this.supplies = new Supplies(prober);
  }

  /** May take episodes of its own, to make the records that the call needs. `isOwn`: one that no other call has. */
  async validCall(route: Route, { isOwn = route.method === "DELETE", withNew = false, depth = 0 } = {}): Promise<Call> {
    const { random } = this.#prober.ground;
    const params: Call["params"] = {};
    const names = paramsOf(route.path);
    for (const name of names) {
      const supply = this.supplies.ofParam(route, name);
      const saved = supply && (await this.#obtain(supply, depth, isOwn && name === names.at(-1)));
      params[name] = saved ?? this.#madeUp(route, name);
    }
    const references = new Map<string, string | undefined>();
    for (const name of namesIn({ properties: { ...route.query, body: route.body ?? {} } })) {
      const supply = this.supplies.ofField(route, name);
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
    const files = route.upload && sampleFiles(route.upload, random);
    const properties = Object.fromEntries(
      Object.entries(fieldsOf(route)).filter(
        ([name, { isNew }]) => (withNew || !isNew) && !Object.hasOwn(files ?? {}, name),
      ),
    );
    const body =
      route.body?.type === "array" ? sampleOf("", route.body, random, refer) : sampleFields(properties, random, refer);
    return {
      ...bareCall(route),
      params,
      query: required(route.query),
      headers: Object.fromEntries(required(route.headers)),
      ...(takesBody(route) && { body, files, isForm: route.isForm }),
      anonymous: opensSession(route),
    };
  }

  newVariable({ route }: Supply): string {
    this.#count += 1;
    return `${nounOf(route) || "record"}${this.#count}`;
  }

  /** For after a delete that took a record which calls share, and perhaps those under it. */
  forget(): void {
    this.#known.clear();
  }

  async #obtain(supply: Supply, depth: number, isOwn: boolean): Promise<string | undefined> {
    const key = `${supply.route.method} ${supply.route.path} ${supply.source}`;
    if (depth >= maxDepth || (this.#known.has(key) && !isOwn)) return this.#known.get(key);
    const call = await this.validCall(supply.route, { depth: depth + 1 });
    const name = this.newVariable(supply);
    const { head, base } = await this.#prober.try({ ...call, save: { [name]: supply.source } });
    if (!head?.isAccepted && !base?.isAccepted) return this.#known.get(key);
    if (!isOwn) this.#known.set(key, variable(name));
    // The first of a list is the one that other calls share, and it may be about to go.
    else if (supply.route.method === "GET") this.#known.delete(key);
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
