import { posix } from "node:path";
import { z } from "zod";
import { isMap } from "../../../crds/lenient-read.ts";
import type { Mock, MockReply } from "../../../crds/mock.ts";
import { asText } from "../../../lib/json.ts";
import type { MockFiles } from "./files.ts";
import { bodyOf, type Imported, importEach, verbatim } from "./imported.ts";
import { matchOf, unsupported } from "./wiremock-request.ts";

const mappingSchema = z.object({
  priority: z.number().default(5),
  scenarioName: z.string().optional(),
  requiredScenarioState: z.string().optional(),
  newScenarioState: z.string().optional(),
  request: z.record(z.string(), z.unknown()).default({}),
  response: z.looseObject({
    status: z.coerce.number().default(200),
    headers: z.record(z.string(), z.unknown()).default({}),
    body: z.string().optional(),
    jsonBody: z.unknown().optional(),
    base64Body: z.string().optional(),
    bodyFileName: z.string().optional(),
    fixedDelayMilliseconds: z.number().optional(),
    transformers: z.array(z.string()).default([]),
  }),
});
type Mapping = z.infer<typeof mappingSchema>;

/** `path` is one mapping file, a `mappings` folder, or the folder that holds that and `__files`. */
export async function wireMockMocks(files: MockFiles, path: string): Promise<Imported> {
  const inRoot = await files.under(posix.join(path, "mappings"));
  const found = (inRoot.length > 0 ? inRoot : await files.under(path)).filter((name) => name.endsWith(".json"));
  const mappings: [string, { mapping: Mapping; file: string }][] = [];
  for (const file of found.length > 0 ? found : [path]) {
    const content = await files.data(file);
    const list = isMap(content) && Array.isArray(content.mappings) ? content.mappings : [content];
    for (const [index, item] of list.entries()) {
      const name = list.length > 1 ? `${file} #${index + 1}` : file;
      const { data: mapping, error } = mappingSchema.safeParse(item);
      if (!mapping) throw new Error(`${name} is no WireMock mapping: see its "${error.issues[0]?.path.join(".")}"`);
      mappings.push([name, { mapping, file }]);
    }
  }
  // Of two with one priority, WireMock takes the one that it read last.
  const inOrder = mappings.reverse().sort(([, a], [, b]) => a.mapping.priority - b.mapping.priority);
  return importEach(inOrder, async ({ mapping, file }) => {
    const root = /^(.*\/)?mappings\//.exec(file)?.[1] ?? (file.startsWith("mappings/") ? "" : posix.dirname(file));
    const reply = await replyOf(mapping.response, (name) => files.bytes(posix.join(root, "__files", name)));
    return [inScenario(mapping, { ...matchOf(mapping.request), reply })];
  });
}

function inScenario({ scenarioName, requiredScenarioState, newScenarioState }: Mapping, rule: Mock): Mock {
  if (scenarioName === undefined) return rule;
  const stateOf = (name: string) => (name === "Started" ? "" : name);
  const required = requiredScenarioState && { [`state.${scenarioName}`]: stateOf(requiredScenarioState) };
  return {
    ...rule,
    with: { ...rule.with, ...required },
    ...(newScenarioState && { set: { [scenarioName]: stateOf(newScenarioState) } }),
  };
}

async function replyOf(response: Mapping["response"], read: (name: string) => Promise<Buffer>): Promise<MockReply> {
  for (const key of ["fault", "proxyBaseUrl"]) if (key in response) unsupported(key);
  const { status, body = "", jsonBody, base64Body, bodyFileName, fixedDelayMilliseconds: delayMs } = response;
  const convert = response.transformers.includes("response-template") ? fromHandlebars : verbatim;
  const headers = Object.fromEntries(
    Object.entries(response.headers).map(([name, value]) => [name.toLowerCase(), convert([value].flat().join(", "))]),
  );
  const isJson = jsonBody !== undefined || bodyFileName?.endsWith(".json");
  const type = headers["content-type"] ?? (isJson ? "application/json" : "");
  const inline = base64Body ? Buffer.from(base64Body, "base64") : Buffer.from(asText(jsonBody ?? body));
  return {
    status,
    headers: { ...(type && { "content-type": type }), ...headers },
    ...bodyOf(bodyFileName ? await read(bodyFileName) : inline, type, convert),
    ...(delayMs && { delay: `${Math.min(Math.round(delayMs), 60_000)}ms` }),
  };
}

const helpers: [RegExp, string][] = [
  [/^jsonPath request\.body ['"]\$((?:\.[\w-]+|\[\d+\])+)['"]$/, "request.json$1"],
  [/^request\.(query|headers|cookies)\.\[?([\w-]+)\]?(?:\.(?:\[0\]|first))?$/, "request.$1.$2"],
  [/^request\.path\.([a-z_]\w*)$/i, "request.params.$1"],
  [/^request\.(url|path|method|body)$/, "request.$1"],
  [/^randomValue type=['"]UUID['"]$/, "uuid"],
  [/^now$/, "now"],
];

function fromHandlebars(text: string): string {
  return verbatim(text).replace(/\{\{\{?([^{}]+)\}\}\}?/g, (whole, inside: string) => {
    const [pattern, name] = helpers.find(([one]) => one.test(inside.trim())) ?? unsupported(whole);
    return `\${${inside.trim().replace(pattern, name)}}`;
  });
}
