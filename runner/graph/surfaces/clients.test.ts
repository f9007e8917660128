import { expect, it } from "vitest";
import { graphOf } from "../test-support.ts";

const server = `from flask import Flask
app = Flask(__name__)
@app.get("/v1/prices/<id>")
def show(id): pass
@app.post("/v1/prices/<id>")
def save(id): pass`;
const service = (name, env = {}) => ({ name, dir: name, commands: {}, env });
const services = [service("prices"), service("twin"), service("shop", { PRICES_URL: "http://prices:8000" })];

const python = (line) => [
  "shop/a.py",
  `import httpx, os, requests\nfrom urllib.request import Request, urlopen\nBASE = os.environ["PRICES_URL"]\ndef ask(id):\n    ${line}`,
];
const go = (line) => [
  "shop/a.go",
  `package a\nimport ("fmt"; "net/http"; "os")\nvar base = os.Getenv("PRICES_URL")\nfunc ask(id string) { ${line} }`,
];
const java = (line) => [
  "shop/A.java",
  `class A { @Value("\${prices.url}") String base; RestTemplate rest; void ask(String id) { ${line}; } }`,
];
const node = (line) => ["shop/a.js", `const http = require("http");\nfunction ask(id) { ${line} }`];
const ruby = (line) => ["shop/a.rb", `BASE = ENV.fetch("PRICES_URL")\ndef ask(id)\n${line}\nend`];

/** The service and the method of each route that `ask` leads to. */
async function routesAskedBy([path, source]) {
  const { graph } = await graphOf({ "prices/app.py": server, "twin/app.py": server, [path]: source }, services);
  const edges = graph.files.get(path).flatMap(({ name, outgoing }) => (name.endsWith("ask") ? outgoing : []));
  return edges.filter(({ kind }) => kind === "http").map(({ to }) => `${to.service} ${to.name.split(" ")[0]}`);
}

it.each([
  ["requests", "GET", python('requests.get(f"{BASE}/v1/prices/{id}")')],
  ["httpx", "POST", python('with httpx.Client(base_url=BASE + "/v1") as client: client.post("/prices/%s" % id)')],
  ["urllib", "POST", python('urlopen(Request("{}/v1/prices/{}".format(BASE, id), data=b""))')],
  ["http.Get", "GET", go('http.Get(base + "/v1/prices/" + id)')],
  [
    "NewRequest",
    "POST",
    go('http.NewRequestWithContext(ctx, http.MethodPost, fmt.Sprintf("%s/v1/prices/%s", base, id), nil)'),
  ],
  ["RestTemplate", "GET", java('rest.getForObject(base + "/v1/prices/{id}", Price.class, id)')],
  ["exchange", "POST", java('rest.exchange(base + "/v1/prices/" + id, HttpMethod.POST, null, Price.class)')],
  ["WebClient", "POST", java('WebClient web = WebClient.create(base); web.post().uri("/v1/prices/{id}", id)')],
  [
    "HttpClient",
    "POST",
    java('HttpRequest.newBuilder().uri(URI.create(base + "/v1/prices/" + id)).POST(body).build()'),
  ],
  [
    "Feign",
    "GET",
    [
      "shop/A.java",
      '@FeignClient(name = "prices", path = "/v1") interface A { @GetMapping("/prices/{id}") Price ask(); }',
    ],
  ],
  ["Net::HTTP", "GET", ruby('Net::HTTP.get(URI("#{BASE}/v1/prices/#{id}"))')],
  ["Net::HTTP::Post", "POST", ruby('Net::HTTP::Post.new(URI.parse("#{BASE}/v1/prices/#{id}"))')],
  ["Faraday", "POST", ruby('Faraday.new(url: "#{BASE}/v1").post("prices/#{id}")')],
  ["node:http", "GET", node('http.get({ host: "prices", port: 8000, path: "/v1/prices/" + id })')],
  [
    "node:http's request",
    "POST",
    node('http.request({ hostname: "prices", path: "/v1/prices/1", method: "POST" }, f)'),
  ],
  [
    "a variable of options",
    "POST",
    node('const to = { host: "prices", path: "/v1/prices/1", method: "POST" }; http.request(to, f)'),
  ],
  [
    "a call whose body has a url",
    "POST",
    node('axios.post("http://prices/v1/prices/1", { url: "https://example.com" })'),
  ],
  ["a Request", "POST", node('fetch(new Request("http://prices/v1/prices/1", { method: "POST" }))')],
  ["a WebSocket", "GET", node('new WebSocket("ws://prices/v1/prices/1")')],
  ["concat", "GET", java('rest.getForObject(base.concat("/v1/prices/").concat(id), Price.class)')],
  ["named placeholders", "GET", python('requests.get("{base}/v1/{0}/1".format("prices", base=BASE))')],
  ["a parsed URL", "GET", go('u, _ := url.Parse(base + "/v1/prices/1"); http.Get(u.String())')],
  ["a list that JavaScript joins", "GET", node('fetch([process.env.PRICES_URL, "v1/prices", id].join("/"))')],
  ["a list that Python joins", "GET", python('requests.get("/".join([BASE, "v1/prices", id]))')],
  ["a list that Ruby joins", "GET", ruby('Faraday.get([BASE, "v1/prices", id].join("/"))')],
])("links a request by %s to the route of the service that it names", async (_, method, file) => {
  expect(await routesAskedBy(file)).toEqual([`prices ${method}`]);
});

it.each([
  ["an outside host", python('requests.get("https://api.example.com/v1/prices/1")')],
  ["an outside host in its options", node('http.get({ host: "api.example.com", path: "/v1/prices/1" })')],
  ["a method that no route has", ruby('Faraday.delete("#{BASE}/v1/prices/1")')],
])("links no request with %s", async (_, file) => {
  expect(await routesAskedBy(file)).toEqual([]);
});
