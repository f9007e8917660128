import type { SideRole } from "../../crds/report.ts";
import { groupBy } from "../../lib/lists.ts";
import type { Call } from "../gateway/protocol.ts";
import { compareFields, contentFields, type Field } from "./fields.ts";
import { maskOpaque } from "./opaque.ts";
import { allOf, type Detail, isSteady, mapSamples, mapSides, type Pass, type Samples } from "./pass.ts";
import { describeValue } from "./wording.ts";

type Placed<T> = T & { stepIndex: number };
type Calls = Samples<Placed<Call>[]>;

const maxGroups = 200;
const maxComparedBodies = 200;

const hostOf = ({ host }: Call) => maskOpaque(host.replace(/:\d+$/, ""));

function endpointOf(call: Call): string {
  const [method, target = ""] = call.request.split(" ");
  const segments = maskOpaque(target.replace(/\?.*/, "")).split("/");
  const path = segments.map((segment) => (/^(\w+[_-])?(\d+|‹\w+›)$/.test(segment) ? ":id" : segment)).join("/");
  return `${method} ${hostOf(call)}${path}`;
}

/**
 * Calls are counted over a whole pass, since one that a step sets off may land in the next. For the same reason, the
 * step after the `stepCount` compared ones can make up for a missing call.
 */
export function compareCalls(passes: Samples<Pass>, stepCount: number): Placed<Detail>[] {
  const calls = mapSamples(passes, (pass) =>
    pass.slice(0, stepCount + 1).flatMap(({ calls }, stepIndex) => calls.map((call) => ({ ...call, stepIndex }))),
  );
  return grouped(calls, hostOf).flatMap(([host, ofHost]) => {
    const requests = mapSamples(ofHost, (all) => all.filter(({ request }) => request !== ""));
    const surplus = surplusOf(ofHost, stepCount);
    if (surplus?.fewer !== 0) {
      return grouped(requests, endpointOf).flatMap(([name, group]) => compareEndpoint(name, group, stepCount));
    }
    const title = surplus.side === "head" ? `now calls a new host, ${host}` : `no longer calls ${host}`;
    const texts = mapSides(requests, ([first = []]) => [...new Set(first.map(endpointOf))].slice(0, 5).join("\n"));
    texts[surplus.side] ||= `a lookup of ${host}`;
    return [{ key: host, title, stepIndex: surplus.stepIndex, ...texts }];
  });
}

function grouped(calls: Calls, keyOf: (call: Call) => string): [string, Calls][] {
  const groups = mapSamples(calls, (all) => groupBy(all, keyOf));
  const keys = new Set(allOf(groups).flatMap((group) => [...group.keys()]));
  return [...keys].slice(0, maxGroups).map((key) => [key, mapSamples(groups, (group) => group.get(key) ?? [])]);
}

const countUpTo = (calls: Placed<Call>[], last: number) => calls.filter(({ stepIndex }) => stepIndex <= last).length;

/** The side that steadily makes more of these calls, and the first step by which it has. */
function surplusOf(calls: Calls, stepCount: number) {
  const counts = mapSamples(calls, (all) => countUpTo(all, stepCount - 1));
  const side: SideRole = (counts.head[0] ?? 0) > (counts.base[0] ?? 0) ? "head" : "base";
  const others = calls[side === "head" ? "base" : "head"];
  const more = Math.min(...counts[side]);
  const fewer = Math.max(...others.map(({ length }) => length));
  // Polling gives another count each time. Against no call at all, any count will do.
  if (more <= fewer || (fewer > 0 && !(isSteady(counts.base) && isSteady(counts.head)))) return undefined;
  const firstExtra = (own: Placed<Call>[]) =>
    own.find(({ stepIndex }, made) => others.every((other) => (other[made]?.stepIndex ?? Infinity) > stepIndex + 1));
  const stepIndex = Math.min(...calls[side].map((own) => firstExtra(own)?.stepIndex ?? stepCount - 1));
  return { side, more, fewer, stepIndex };
}

const times = (count: number) => ["never", "once", "twice"][count] ?? `${count} times`;

function compareEndpoint(name: string, calls: Calls, stepCount: number): Placed<Detail>[] {
  const surplus = surplusOf(calls, stepCount);
  if (!surplus) return compareContents(name, calls, stepCount);
  const { side, more, fewer, stepIndex } = surplus;
  const counts = side === "head" ? { base: fewer, head: more } : { base: more, head: fewer };
  const title =
    fewer > 0
      ? `calls ${name} ${times(counts.head)}, not ${times(counts.base)}`
      : `${side === "head" ? "now" : "no longer"} calls ${name}`;
  return [{ key: name, title, stepIndex, ...mapSides(counts, (count) => `${name}: ${times(count)}`) }];
}

function compareContents(name: string, calls: Calls, stepCount: number): Placed<Detail>[] {
  const compared = mapSamples(calls, (all) => all.filter(({ stepIndex }) => stepIndex < stepCount));
  const counts = allOf(compared).map(({ length }) => length);
  if (!isSteady(counts) || (counts[0] ?? 0) > maxComparedBodies) return [];
  const fields = mapSamples(compared, (all) => all.flatMap(fieldsOf));
  return compareFields(fields, false).map((change) => {
    const side = change.head === undefined ? "base" : "head";
    const hasIt = (call: Call) =>
      fieldsOf(call).some(([field, line]) => field === change.name && line === change[side]);
    const { key, title, base, head } = describeValue(change);
    const stepIndex = compared[side][0]?.find(hasIt)?.stepIndex ?? 0;
    return { key: `${name} ${key}`, title: `in its call to ${name}, ${title}`, base, head, stepIndex };
  });
}

function fieldsOf({ request, detail = "" }: Call): Field[] {
  const [, path = "", query = ""] = /^\S+ ([^?]*)\??(.*)$/s.exec(uncut(request)) ?? [];
  const form = (name: string, text: string) =>
    [...new URLSearchParams(text)].map(([key, value]): Field => [`${name}.${maskOpaque(key)}`, JSON.stringify(value)]);
  const body = uncut(detail);
  const isForm = /^[\w%.[\]-]+=\S*$/.test(body);
  return [["path", path], ...form("query", query), ...(isForm ? form("body", body) : contentFields("body", body))];
}

/** The gateway keeps only the start of a long text. Its note of the rest goes, and so does the value that was cut. */
const uncut = (text: string) => text.replace(/[\w%:.+-]{0,200}… \[\d+ more characters\]$/, "");
