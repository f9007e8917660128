import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { describe, expect, test } from "vitest";
import { mockSchema } from "../../../crds/mock.ts";
import { createProject, temporaryFolder } from "../../../test/support/project.ts";
import { startGateway } from "../../gateway/test-support.ts";
import { Checkout } from "../checkout.ts";
import { loadConfigs } from "../configs.ts";
import { matchOf } from "./wiremock-request.ts";

async function configsOf(base, change = {}, choice = {}) {
  const project = await createProject(base, change);
  const checkout = await Checkout.open(project.dir, await temporaryFolder(), new AbortController().signal);
  return loadConfigs(await checkout.sources(undefined, "main", []), choice);
}

const declaring = (...entries) => ({ "trialrun.yaml": { mocks: { "api.example": entries } } });

/** A gateway with the mocks that these entries and files give. */
async function serve(entries, files) {
  const { head, notes } = await configsOf({ ...declaring(...entries), ...files });
  const gateway = await startGateway();
  await gateway.client.setMocks(head.mocks);
  const send = (line, options = {}) => {
    const [method, path] = line.split(" ");
    return gateway.send(`https://api.example${path}`, { method, ...options });
  };
  const textOf = async (line, body = undefined, headers = {}) => {
    const { status, text } = await send(line, { body, headers });
    return status === 502 ? "no mock" : text;
  };
  return { send, textOf, notes };
}

describe("a reply from a file", () => {
  test("is the file as it stands, with the type that its name gives", async () => {
    const files = {
      "a.js": "`${request.url} $${now}`",
      "b.json": '\uFEFF{"id": 12345678901234567890}',
      "c.png": Buffer.from([0x89, 0xff]),
    };
    const { send } = await serve(
      Object.keys(files).map((file) => ({ when: `GET /${file}`, reply: { file: `./${file}` } })),
      files,
    );
    expect(await send("GET /a.js")).toMatchObject({
      text: files["a.js"],
      headers: { "content-type": /^text\/javascript/ },
    });
    expect((await send("GET /b.json")).text).toBe('{"id": 12345678901234567890}');
    expect((await send("GET /c.png")).headers["content-type"]).toBe("image/png");
  });

  test("is filled in when it is a template", async () => {
    const { textOf } = await serve([{ reply: { file: "a.json", template: true } }], {
      "a.json": { n: "${request.json.n}" },
    });
    expect(await textOf("POST /", '{"n":"a\\"b"}')).toBe('{"n":"a\\"b"}');
  });

  test("comes from each side's own commit, and from base for a config that is given", async () => {
    const declared = declaring({ reply: { file: "a.txt" } });
    const bodyOn = (config) => config.mocks["api.example"][0].reply.body;
    const own = await configsOf({ ...declared, "a.txt": "old" }, { "a.txt": "new" });
    const given = await configsOf({ "a.txt": "old" }, { "a.txt": "new" }, { replacement: declared["trialrun.yaml"] });
    expect([own.trusted, own.head, given.head].map(bodyOn)).toEqual(["old", "new", "old"]);
  });

  test("that the change deletes is the change's fault", async () => {
    const loading = configsOf({ ...declaring({ reply: { file: "a.txt" } }), "a.txt": "a" }, { "a.txt": null });
    await expect(loading).rejects.toMatchObject({
      reason: "HeadConfigInvalid",
      message: expect.stringContaining("mocks.api.example[0] cannot be used: the project has no file a.txt"),
    });
  });
});

test.for(
  [
    [{ openapi: "a" }, "{]", /a is neither JSON nor YAML: .* at line 1/],
    [{ openapi: "a" }, "name: x", /it is no OpenAPI description/],
    [{ har: "a" }, "{}", /it is no HAR file/],
    [{ har: "a" }, '{"log": {"entries": [{}]}}', /no call to api.example \(entries without .* status: 1\)/],
    [{ wiremock: "a" }, '{"request": {}}', /a is no WireMock mapping: see its "response"/],
    [{ wiremock: "none" }, "", /the project has no file none/],
    [{ reply: { file: "a" } }, "x".repeat(9 * 2 ** 20), /mocks are larger than the limit of 8 MiB/],
    [{ har: "../a" }, "", /har must be a path inside the project/],
    [{ har: "a", when: "GET /" }, "", /takes when, with and set only beside reply or replies/],
    [{ when: "GET /" }, "", /needs exactly one of these keys: reply, replies, oidc, openapi/],
    [{ with: { amount: 1 }, reply: {} }, "", /with.amount must name a part of the call/],
    [{ with: { body: { matches: "(" } }, reply: {} }, "", /is not a regular expression/],
  ].map(([entry, content, message]) => ({ entry, content, message })),
)("$entry is refused: $message", async ({ entry, content, message }) => {
  await expect(configsOf({ ...declaring(entry), a: content })).rejects.toThrow(message);
});

test("a login provider knows the declared users, and keeps the claims that it is given", async () => {
  const config = { users: { ada: [], bob: [] }, mocks: { "id.example": [{ oidc: { users: { bob: { sub: 1 } } } }] } };
  const { head } = await configsOf({ "trialrun.yaml": config });
  expect(head.mocks["id.example"]).toEqual([{ oidc: { users: { ada: {}, bob: { sub: 1 } } } }]);
});

describe("OpenAPI", () => {
  const answering = (media, code = 200, type = "application/json") => ({
    responses: { 404: { description: "" }, [code]: { content: { [type]: media } } },
  });

  test("gives each operation its example, or a sample of its schema", async () => {
    const user = {
      type: "object",
      properties: {
        email: { type: "string", format: "email" },
        password: { type: "string", writeOnly: true },
        boss: { $ref: "#/components/schemas/User" },
      },
    };
    const description = {
      openapi: "3.1.0",
      servers: [
        { url: "https://other.example/x" },
        { url: "https://api.example/{v}/", variables: { v: { default: "v2" } } },
      ],
      paths: {
        "/users/{id}": {
          get: answering({ schema: { $ref: "#/components/schemas/User" } }),
          delete: { responses: { 204: {} } },
        },
        "/users/{id}.csv": { get: answering({ example: "a,b" }, "2XX", "text/csv") },
        "/users/me": { get: answering({ examples: { one: { $ref: "#/components/examples/Me" } } }, 203) },
        "/teams": { get: { responses: { 200: { $ref: "shared.yaml#/Teams" } } } },
      },
      components: { schemas: { User: user }, examples: { Me: { value: { note: "${now}" } } } },
    };
    const { send, textOf, notes } = await serve(
      [{ when: "GET /v2/users/0", reply: { body: "mine" } }, { openapi: "api.yaml" }],
      { "api.yaml": description },
    );
    expect(JSON.parse(await textOf("GET /v2/users/7"))).toEqual({ email: "user@example.com", boss: {} });
    expect(await send("GET /v2/users/me")).toMatchObject({ status: 203, text: '{"note":"${now}"}' });
    expect(await send("GET /v2/users/7.csv")).toMatchObject({ text: "a,b", headers: { "content-type": "text/csv" } });
    expect((await send("DELETE /v2/users/7")).status).toBe(204);
    expect([await textOf("GET /v2/users/0"), await textOf("GET /v2/users/7/x")]).toEqual(["mine", "no mock"]);
    expect(notes).toEqual([
      "Left out of the mocks for api.example: GET /teams (shared.yaml#/Teams is not in this file).",
    ]);
  });

  test("may be Swagger 2", async () => {
    const get = { responses: { 200: { schema: { type: "array", items: { type: "integer", example: 4 } } } } };
    const { textOf } = await serve([{ openapi: "a.json" }], {
      "a.json": { swagger: "2.0", basePath: "/api", paths: { "/ids": { get } } },
    });
    expect(await textOf("GET /api/ids")).toBe("[4]");
  });

  test("may be as large as GitHub's", async () => {
    const github = await readFile(
      createRequire(import.meta.url).resolve("@octokit/openapi/generated/api.github.com.json"),
    );
    const { textOf, notes } = await serve([{ openapi: "github.json" }], { "github.json": github });
    expect(JSON.parse(await textOf("GET /repos/a/b/pulls/3"))).toMatchObject({ head: { sha: expect.any(String) } });
    expect(notes).toEqual([]);
  });
});

describe("HAR", () => {
  const entry = (line, text, { body = undefined, status = 200, ...content } = {}) => ({
    request: { method: line.split(" ")[0], url: line.split(" ")[1], postData: body && { text: body } },
    response: {
      status,
      headers: [":status=200", "Content-Encoding=br", "Set-Cookie=real", "X-Page=1"].map((pair) => ({
        name: pair.split("=")[0],
        value: pair.split("=")[1],
      })),
      content: { mimeType: "text/plain", text, ...content },
    },
  });
  const entries = [
    entry("GET https://other.example/job", "other"),
    entry("GET https://api.example/job", "", { status: 0 }),
    entry("GET https://api.example/job", "running"),
    entry("GET https://api.example/job", btoa("done"), { encoding: "base64" }),
    entry("GET https://api.example/list", "first"),
    entry("GET https://api.example/list?page=2", "second"),
    entry("POST https://api.example/graphql", "a", { body: '{"query":"a*"}' }),
    entry("POST https://api.example/graphql", "b", { body: '{"query":"ab"}' }),
  ];

  test("plays back one host's calls, told apart by their query and body", async () => {
    const { send, textOf } = await serve([{ har: "a.har" }], { "a.har": JSON.stringify({ log: { entries } }) });
    const { text, headers } = await send("GET /job");
    expect([text, headers["x-page"], headers["set-cookie"], headers["content-encoding"]]).toEqual([
      "running",
      "1",
      undefined,
      undefined,
    ]);
    expect(await textOf("GET /job")).toBe("done");
    expect([await textOf("GET /list?page=2&t=9"), await textOf("GET /list?t=9")]).toEqual(["second", "first"]);
    expect(await textOf("POST /graphql", '{ "query": "ab" }')).toBe("b");
  });

  test("with no call to the host names those that it has", async () => {
    const files = {
      ...declaring({ har: "a.har" }),
      "a.har": JSON.stringify({ log: { entries: entries.slice(0, 1) } }),
    };
    await expect(configsOf(files)).rejects.toThrow("it has no call to api.example, only to other.example");
  });
});

describe("WireMock", () => {
  const serveMappings = (...mappings) =>
    serve([{ wiremock: "stubs" }], { "stubs/mappings/all.json": { mappings }, "stubs/__files/a.json": { a: 1 } });
  const body = '{"card":{"cvc":123},"note":"x"}';

  test.for([
    [{ method: "POST", url: "/pay/7?v=2" }, true],
    [{ method: "POST", url: "/pay/7" }, false],
    [{ method: "ANY", urlPath: "/pay/7" }, true],
    [{ urlPath: "/pay" }, false],
    [{ method: "GET" }, false],
    [
      { method: "POST", urlPathPattern: "/pay/\\d+", queryParameters: { v: { equalTo: "2" }, w: { absent: true } } },
      true,
    ],
    [{ urlPattern: "/pay/\\d+" }, false],
    [{ method: "POST", urlPathTemplate: "/pay/{id}", pathParameters: { id: { doesNotMatch: "\\d" } } }, false],
    [{ headers: { Accept: { equalTo: "TEXT/html", caseInsensitive: true } } }, true],
    [{ headers: { Accept: { or: [{ contains: "xml" }, { doesNotContain: "html" }] } } }, false],
    [{ basicAuthCredentials: { username: "a", password: "b" } }, true],
    [{ bodyPatterns: [{ equalToJson: '{"card":{"cvc":123},"note":"${json-unit.any-string}"}' }] }, true],
    [{ bodyPatterns: [{ equalToJson: { card: { cvc: 124 } } }] }, false],
    [{ bodyPatterns: [{ contains: "cvc" }, { matches: ".*note.*" }, { matchesJsonPath: "$.card" }] }, true],
    [{ bodyPatterns: [{ contains: "cvc" }, { contains: "pin" }] }, false],
    [{ bodyPatterns: [{ matchesJsonPath: "$.card[?(@.cvc == 123)]" }] }, true],
    [{ bodyPatterns: [{ matchesJsonPath: { expression: "$.note", equalTo: "y" } }] }, false],
  ])("%j fits: %s", async ([request, fits]) => {
    const { client, send } = await startGateway();
    await client.setMocks({ "api.example": [mockSchema.parse({ ...matchOf(request), reply: {} })] });
    const headers = { accept: "text/html", authorization: `Basic ${btoa("a:b")}` };
    const { status } = await send("https://api.example/pay/7?v=2", { method: "POST", body, headers });
    expect(status).toBe(fits ? 200 : 502);
  });

  test("keeps priorities, scenarios, body files and templates", async () => {
    const scenario = (requiredScenarioState, newScenarioState) => ({
      ...{ scenarioName: "job", requiredScenarioState, newScenarioState },
      ...{ request: { url: "/job" }, response: { body: requiredScenarioState } },
    });
    const jsonBody = { cvc: "{{jsonPath request.body '$.card.cvc'}}", text: "{{{request.query.q}}} ${now}" };
    const { textOf } = await serveMappings(
      { priority: 1, request: { url: "/file" }, response: { bodyFileName: "a.json" } },
      { request: { url: "/file" }, response: { body: "later, but of less priority" } },
      { request: { urlPath: "/echo" }, response: { jsonBody, transformers: ["response-template"] } },
      scenario("Started", "Done"),
      scenario("Done", "Started"),
    );
    expect(await textOf("GET /file")).toBe('{"a":1}');
    expect(await textOf("POST /echo?q=hi", body)).toBe('{"cvc":123,"text":"hi ${now}"}');
    expect([await textOf("GET /job"), await textOf("GET /job"), await textOf("GET /job")]).toEqual([
      "Started",
      "Done",
      "Started",
    ]);
  });

  test("leaves out a mapping that no rule can say, and says which", async () => {
    const { textOf, notes } = await serveMappings(
      { request: { bodyPatterns: [{ equalToXml: "<a/>" }] }, response: {} },
      { request: {}, response: { proxyBaseUrl: "https://real.example" } },
    );
    expect(await textOf("GET /")).toBe("no mock");
    expect(notes[0]).toMatch(/all.json #2 \(proxyBaseUrl is not supported\); .*#1 \(equalToXml is not supported\)/);
  });
});
