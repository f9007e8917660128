import type { FilePart } from "../../../../crds/step.ts";
import type { Answer } from "../answer.ts";
import { bareCall, type Call, encoded, isVariable, variable } from "../call.ts";
import { textOf } from "../files.ts";
import type { Kit } from "../kit.ts";
import { isDestructive, isLeftAlone } from "../manners.ts";
import { isAcceptedByBoth } from "../outcome.ts";
import { saving, validCalls, witnessesOf } from "../resource.ts";
import { collectionOf, labelOf, newRoute, paramsOf, type Route } from "../route.ts";
import { linksIn } from "../routes/examples.ts";
import { suspectLostFile } from "../suspicions/lost-file.ts";
import { suspectRefusal } from "../suspicions/refusal.ts";
import { type OddFile, oddFiles } from "./odd-files.ts";

/** A way to fetch a file again: the upload, with what it must save, and the read. */
type Download = (upload: Call, file: FilePart) => { upload: Call; read: Call };

const maxReads = 4;
const usualPlaces = ["/{name}", "/uploads/{name}", "/files/{name}"];
const plainFile: OddFile = { name: "a file", make: (plain) => [plain] };

/** Uploads files with odd names and contents, and fetches each again where base serves it. */
export async function tryUploads(kit: Kit, route: Route): Promise<void> {
  const { accepted } = kit.prober.of(route);
  if (!accepted?.call.files || !accepted.head || !isAcceptedByBoth(accepted)) return;
  let found: Download | undefined;
  for (const download of [...byLink(kit, route, accepted.head), ...(await byRoute(kit, route))]) {
    if (!found && (await roundTrip(kit, route, plainFile, download))) found = download;
  }
  for (const odd of oddFiles) await roundTrip(kit, route, odd, found);
}

/** Whether base gave the file back. */
async function roundTrip(kit: Kit, route: Route, odd: OddFile, download: Download | undefined): Promise<boolean> {
  const { prober } = kit;
  const [valid, ...witnesses] = await validCalls(kit, [route, ...witnessesOf(kit, route)]);
  const [field, [plain] = []] = Object.entries(valid?.files ?? {})[0] ?? [];
  if (!valid || !field || !plain) return false;
  const files = odd.make(plain);
  const [file] = files;
  const call = { ...namedAfter(valid, file), files: { ...valid.files, [field]: files } };
  const { upload, read } = download && file?.file ? download(call, file) : { upload: call, read: undefined };

  const sent = await prober.try(upload, `upload ${odd.name} with ${labelOf(route)}`);
  if (odd.isOrdinary) suspectRefusal(prober, sent);
  if (odd.isSentTwice) await prober.send(call);
  if (!sent.head?.isAccepted) return false;
  const fetched = read && (await prober.send(read));
  if (fetched && file) suspectLostFile(prober, sent, fetched, file);
  // A name that a listing cannot show breaks the listing.
  if (odd !== plainFile) for (const witness of witnesses) await prober.send(witness);
  return file !== undefined && fetched?.base?.text === textOf(file);
}

/** In `PUT /files/{name}` the path names the file. */
function namedAfter(call: Call, file: FilePart | undefined): Call {
  const name = paramsOf(call.route.path).find((one) => call.route.path.endsWith(`{${one}}`));
  if (!name || !file?.file || isVariable(call.params[name])) return call;
  const isFileName = call.route.method === "PUT" || /name|path|file|rest/i.test(name);
  return isFileName ? { ...call, params: { ...call.params, [name]: encoded(file.file) } } : call;
}

/** The addresses that the reply to an upload gives. */
function byLink({ records }: Kit, route: Route, { json, text, headers, origin }: Answer): Download[] {
  const links = linksIn({ json, text: text.trim(), headers: { location: headers.location } });
  const own = links.filter(({ written }) => !URL.canParse(written) || new URL(written).origin === origin);
  const target = bareCall(newRoute("GET", "/{link}", { service: route.service }));
  return own.slice(0, maxReads).map(({ source }) => (upload) => {
    const supply = { route, source: source.replace(/^json\./, "") };
    const link = records.newVariable(supply);
    return { upload: { ...upload, save: { [link]: supply.source } }, read: { ...target, address: variable(link) } };
  });
}

/** Routes that take what the reply names or the file's own name, and the usual places of static files. */
async function byRoute(kit: Kit, route: Route): Promise<Download[]> {
  const mayServeFiles = (other: Route) =>
    other.method === "GET" &&
    paramsOf(other.path).length === 1 &&
    !isLeftAlone(other) &&
    !isDestructive(other) &&
    (other.path.startsWith(`${collectionOf(route.path)}/`) ||
      /file|load|raw|media|image|path|^\/\w?\/?\{/i.test(other.path));
  const guesses = usualPlaces.map((path) => bareCall(newRoute("GET", path, { service: route.service })));
  const reads = [...(await validCalls(kit, kit.routes.filter(mayServeFiles).slice(0, maxReads))), ...guesses];
  return reads.map((read) => (upload, { file }) => {
    const { call, aim } = saving(kit, upload, guesses.includes(read) ? [] : [read.route]);
    const [name = ""] = paramsOf(read.route.path);
    return { upload: call, read: aim({ ...read, params: { [name]: encoded(file) } }) };
  });
}
