import { isMap } from "../../../crds/lenient-read.ts";
import type { Answer } from "./answer.ts";
import { type Complaint, complaintsIn } from "./complaints.ts";
import { listIn } from "./json.ts";
import { fieldsOf, type Route, takesBody } from "./route.ts";
import { literalsIn } from "./routes/syntax.ts";
import { typeOf } from "./samples.ts";
import { type Fields, mergeFields, type Shape, shapeOf } from "./shape.ts";
import { asWord } from "./words.ts";

const typesToTry = ["string", "integer", "array", "boolean", "object"];
const wantsFile = /(must be|expected|isn't|not|requires?) (a )?multipart|\b(no|missing) (files?|image)\b/i;
const wordForFile = /^(files?|images?|type|format|extensions?)$/i;
const setByServer = /^(_?id|uuid|(created|updated|modified)(_?at|_?on)?|__v|_links)$/i;

/** Mends what is known of a route from its refusal. False when the refusal teaches nothing new. */
export function learnFrom(refusal: Answer, route: Route): boolean {
  if (learnOfUpload(refusal, route)) return true;
  const isOfFile = ({ path: [name = ""] }: Complaint) =>
    route.upload && (route.upload.fields.includes(name) || wordForFile.test(name));
  const before = JSON.stringify([route.body, route.query]);
  const complaints = new Map(
    complaintsIn(refusal)
      .filter((complaint) => !isOfFile(complaint))
      .slice(0, 30)
      .toReversed()
      .map((one) => [one.path.join(), one]),
  );
  for (const complaint of [...complaints.values()].toReversed()) {
    const isOfQuery = complaint.isOfQuery || !takesBody(route);
    if (isOfQuery) route.query = mended({ properties: route.query }, complaint.path, complaint).properties ?? {};
    else route.body = mended(route.body ?? {}, [...envelopeOf(route, complaint), ...complaint.path], complaint);
  }
  return JSON.stringify([route.body, route.query]) !== before;
}

/** A route asks for a file that we did not know of, or misses a field that it was sent and so reads no multipart body. */
function learnOfUpload(refusal: Answer, route: Route): boolean {
  const { upload } = route;
  const known = Object.keys(fieldsOf(route)).filter((name) => !upload?.fields.includes(name));
  const isMissed = ({ path, text }: Complaint) => known.includes(path.join()) && /required|missing/i.test(text);
  const isWrong = upload
    ? complaintsIn(refusal).some(isMissed)
    : takesBody(route) && wantsFile.test(refusal.text.slice(0, 2000)) && !known.some((name) => wordForFile.test(name));
  if (isWrong) route.upload = upload ? undefined : { fields: [], kinds: [] };
  return isWrong;
}

/** A complaint seldom names the envelope that the record is in. */
function envelopeOf(route: Route, { path }: Complaint): string[] {
  const fields = Object.entries(fieldsOf(route));
  return fields.flatMap(([name, { properties }]) =>
    fields.length === 1 && properties && path[0] !== name ? [name] : [],
  );
}

function mended(shape: Shape, [key, ...rest]: string[], complaint: Complaint): Shape {
  if (key === undefined) return shape;
  if (/^\d+$/.test(key)) return { ...shape, type: "array", items: mended(shape.items ?? {}, rest, complaint) };
  const fields = new Map(Object.entries(shape.properties ?? {}));
  const alike = (name: string) => name.toLowerCase().replace(/[_-]/g, "");
  const name =
    [...fields.keys()].find((known) => alike(known) === alike(key)) ??
    key.replace(/^[A-Z](?=[a-z])/, (first) => first.toLowerCase());
  const known = fields.get(name);
  fields.set(name, rest.length > 0 ? mended(known ?? {}, rest, complaint) : corrected(name, known, complaint.text));
  return { ...shape, type: "object", properties: Object.fromEntries(fields) };
}

function corrected(name: string, known: Shape | undefined, text: string): Shape {
  if (
    /not allowed|unrecogni[sz]ed|unknown (field|key|prop)|extra|should not exist|read.?only|cannot be (changed|set)/i.test(
      text,
    )
  ) {
    return { ...known, isUnwanted: true };
  }
  const told = { ...known, isRequired: true, ...ruleIn(text.replace(asWord(name), "")) };
  if (!known || JSON.stringify(told) !== JSON.stringify(known)) return told;
  // The same complaint again: the value is wrong in a way that it does not name.
  if (known.enum?.length) return { ...told, enum: known.enum.slice(1), example: undefined };
  if (known.example !== undefined) return { ...told, example: undefined };
  const next = typesToTry[typesToTry.indexOf(typeOf(name, known).replace("number", "integer")) + 1];
  return next ? { isRequired: true, type: next } : { isUnwanted: true };
}

function ruleIn(text: string): Shape {
  const listed =
    /(?:one of|allowed(?: values)?|expected(?= ['"])|should be(?= ')|must be(?= ['"]| \w+(?:,| or) \w+))(?: the following(?: values)?)?:? ?([^.]{1,300})/i
      .exec(text)?.[1]
      ?.replace(/, received.*/, "");
  const choices = listed && (/['"]/.test(listed) ? literalsIn(listed) : (listed.match(/\b(?!or\b)[\w-]+/g) ?? []));
  if (choices && choices.length > 1 && !choices.includes("true") && !/^an?$/.test(choices[0] ?? ""))
    return { enum: choices };

  const wanted = text.replace(/received \w+|unmarshal \w+/, "");
  const word =
    /\b(array|list|bool|true or false|int(?:eger|\d*)\b|whole number|number|numeric|float|positive|object|dict|string|characters?)/i
      .exec(wanted)?.[1]
      ?.toLowerCase();
  const type =
    word &&
    (/array|list/.test(word)
      ? "array"
      : /bool|true/.test(word)
        ? "boolean"
        : /object|dict/.test(word)
          ? "object"
          : /string|char/.test(word)
            ? "string"
            : "integer");
  const format = /date.?time|ISO.?8601|RFC.?3339/i.test(text)
    ? "date-time"
    : /YYYY-MM-DD/.test(text)
      ? "date"
      : /\b(email|url|uuid|date)\b/i.exec(text)?.[1]?.toLowerCase();
  const [, from, to] = /(?:between |from |\b)(\d+)(?: and | to |-)(\d+)/.exec(text) ?? [];
  const least =
    from ?? /(?:at least|or equal to(?<!less than or equal to)|>=|min\w*(?: of| is)?|exactly) ?(\d+)/i.exec(text)?.[1];
  const most = to ?? /(?:at most|less than or equal to|<=|max\w*(?: of| is)?|exactly|up to) ?(\d+)/i.exec(text)?.[1];
  const [low, high] =
    type === "string" ? ["minLength", "maxLength"] : type === "array" ? ["minItems"] : ["minimum", "maximum"];
  return {
    ...(type && { type }),
    ...(format && { type: "string", format }),
    ...(least && low && { [low]: Number(least) }),
    ...(most && high && { [high]: Number(most) }),
  };
}

/** A record as a read returns it is the best guess at what a write takes. */
export function learnFromRecord(json: unknown, route: Route): boolean {
  // A record may hold a list of its own, and an envelope has no id.
  const isRecord = isMap(json) && ("id" in json || "_id" in json);
  const { properties } = shapeOf(isRecord || !listIn(json) ? json : (listIn(json)?.items[0] ?? null));
  if (!properties) return false;
  const written: Fields = Object.fromEntries(Object.entries(properties).filter(([name]) => !setByServer.test(name)));
  const before = JSON.stringify(fieldsOf(route));
  route.body = { ...route.body, properties: mergeFields(written, fieldsOf(route)) };
  return JSON.stringify(fieldsOf(route)) !== before;
}
