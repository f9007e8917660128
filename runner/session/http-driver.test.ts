import { buffer } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { HttpDriver } from "./http-driver.ts";
import { Identity } from "./identity.ts";
import { sideServing } from "./test-support.ts";

async function perform(step, serve) {
  const driver = new HttpDriver(await sideServing(() => serve), new Identity());
  onTestFinished(() => driver.close());
  return driver.perform(step, new URL("http://localhost:3000/"), 30_000);
}

test("sends text and files as a multipart form", async () => {
  let form: FormData;
  const scans = [
    { file: 'Zoë "1".PNG', content: "/wA=", encoding: "base64" },
    { file: "notes", content: "a\r\n" },
  ];
  await perform({ request: "POST /", multipart: { title: "é", scans } }, async (request, response) => {
    form = await new Response(await buffer(request), { headers: request.headers }).formData();
    response.end();
  });
  const files = form.getAll("scans").map(async (file) => [file.name, file.type, [...(await file.bytes())]]);
  expect(form.get("title")).toBe("é");
  expect(await Promise.all(files)).toEqual([
    ['Zoë "1".PNG', "image/png", [255, 0]],
    ["notes", "application/octet-stream", [97, 13, 10]],
  ]);
});

test.for(["http://localhost:5173/", "https://localhost/", "https://localhost:3000/", "app://localhost/done"])(
  "a redirect to %s, where nothing is served, is the answer",
  async (location) => {
    const { exchanges } = await perform({ request: "GET /" }, (_, response) =>
      response.writeHead(302, { location }).end(),
    );
    expect(exchanges.map(({ result }) => result)).toEqual([302]);
  },
);

test("a connection that is dropped after a redirect within the app is no answer", async () => {
  const { exchanges } = await perform({ request: "GET /" }, (request, response) =>
    request.url === "/" ? response.writeHead(302, { location: "/next" }).end() : response.destroy(),
  );
  expect(exchanges.map(({ result }) => result)).toEqual([302, "dropped"]);
});
