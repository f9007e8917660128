import { isMap } from "../../../../crds/lenient-read.ts";
import { mapTexts } from "../../../../lib/json.ts";
import type { RequestShape } from "../../../telemetry/scrub/requests.ts";
import { standInWord } from "../../../telemetry/scrub/stand-ins.ts";
import { type Call, isVariable } from "../call.ts";
import { leavesOf, withValue } from "../json.ts";
import type { Kit } from "../kit.ts";
import { harmlessValues, isLogin, opensSession } from "../manners.ts";
import { paramsOf, type Route, takesBody } from "../route.ts";
import { sendVariation } from "./odd-requests.ts";

/** Sends a route the shapes that it gets in production, with this run's own user and records. */
export async function sendRealRequests(kit: Kit, route: Route): Promise<void> {
  if (isLogin(route) || opensSession(route)) return;
  const { prober } = kit;
  for (const shape of kit.seeds.get(route) ?? []) {
    if (!prober.isOpen(route)) return;
    const word = prober.ground.random.word();
    const fresh = mapTexts(shape, (text) => text.replaceAll(standInWord, word)) as RequestShape;
    await sendVariation(kit, route, {
      name: "in a shape from production",
      apply: (valid) => inShapeOf(fresh, valid),
      // A new rule may rightly refuse a stand-in.
      isOrdinary: shape.isVerbatim,
    });
  }
}

function inShapeOf({ path, query, json, form }: RequestShape, valid: Call): Call {
  const { route } = valid;
  const body = takesBody(route) && !valid.files ? (json ?? (form && Object.fromEntries(form))) : undefined;
  const references = new Map(valid.query.filter(([, value]) => isVariable(value)));
  const options = query
    .filter(([name]) => !harmlessValues(route, name))
    .map(([name, value]): [string, string] => [name, references.get(name) ?? value]);
  return {
    ...valid,
    params: { ...valid.params, ...choicesIn(path, route) },
    query: [...valid.query.filter(([name]) => !options.some(([other]) => other === name)), ...options],
    ...(body !== undefined && {
      body: withOwnRecords(withoutDials(body, route), valid.body),
      isForm: form !== undefined,
    }),
  };
}

/** The parameters whose values in production are choices, such as the `csv` of `/export/{format}`. */
function choicesIn(path: string, route: Route): Call["params"] {
  const segments = path.split("/");
  const choices = route.path.split("/").flatMap((part, index) => {
    const [[name], value] = [paramsOf(part), segments[index]];
    return part === `{${name}}` && value && !value.includes("{") ? [[name, encodeURIComponent(value)]] : [];
  });
  return Object.fromEntries(choices);
}

/** A field that asks for a failure or a wait would get what it asks for. */
const withoutDials = (body: unknown, route: Route) =>
  isMap(body) ? Object.fromEntries(Object.entries(body).filter(([name]) => !harmlessValues(route, name))) : body;

/** Production's ids name nothing here. */
function withOwnRecords(body: unknown, valid: unknown): unknown {
  const own = new Map(leavesOf(valid).flatMap(({ key, value }) => (isVariable(value) ? [[key, value]] : [])));
  return leavesOf(body)
    .filter(({ key, value }) => value && own.has(key))
    .reduce((result, { path, key }) => withValue(result, path, own.get(key)), body);
}
