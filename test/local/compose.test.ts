import { expect, test } from "vitest";
import { endsAtOnce } from "../../runner/engine/start/early-end.ts";
import { Checkout } from "../../runner/project/checkout.ts";
import { composeServices } from "../../runner/project/compose/compose.ts";
import { Folder } from "../../runner/project/detect/folder.ts";
import { isFilteredOut } from "../../runner/project/path-filter.ts";
import { resolveServices } from "../../runner/project/stack.ts";
import { createProject, serverSource, temporaryFolder } from "../support/project.ts";

const cluster = { images: true, builds: true };
const app = {
  Dockerfile: "FROM node:24",
  "package.json": { name: "shop", scripts: { start: "node server.js" } },
  "server.js": serverSource({ "GET /": "json({})" }),
};

async function sourcesOf(files, change = {}) {
  const { dir } = await createProject({ ...app, ...files }, change);
  return (await Checkout.open(dir, await temporaryFolder(), new AbortController().signal)).sources(
    undefined,
    "main",
    [],
  );
}

async function load(files, config = {}, abilities = cluster) {
  const { head: source } = await sourcesOf(files);
  const whole = { compose: true, ...config };
  const specs = await resolveServices(whole, source, abilities);
  const { notes } = await composeServices(whole, { source, root: await Folder.of(source), abilities });
  return {
    ...Object.fromEntries(specs.map((spec) => [spec.name, spec])),
    order: specs.map(({ name }) => name),
    notes: notes.join("\n"),
  };
}

test("names, conditions, variables, profiles, overrides and mounts are honoured, and the rest is listed", async () => {
  const stack = await load({
    ".env.example": "TAG=16\nGREETING='$hello'\nFLAG=from-file\n",
    "proxy.conf": "",
    "compose.yaml": `
x-app: &app { build: ., env_file: .env }
services:
  proxy: { image: "nginx:1", ports: ["8080:80"], volumes: ["./proxy.conf:/etc/nginx/nginx.conf:ro"], depends_on: [Shop_App], restart: always }
  Shop_App:
    <<: *app
    environment: [FLAG=first, "URL=postgres://main_db/\${NAME:-shop}"]
    expose: [3000]
    healthcheck: { test: "curl -f http://localhost:3000/up || exit 1" }
    depends_on: { migrate: { condition: service_completed_successfully } }
  migrate: { <<: *app, command: node migrate.js, depends_on: [main_db] }
  main_db: { image: "postgres:\${TAG}", container_name: pg, shm_size: 1g }
  debug: { image: adminer, profiles: [tools] }
  mail: { image: mailhog/mailhog }
`,
    "compose.override.yaml":
      "services:\n  Shop_App: { environment: { FLAG: true } }\n  proxy: { ports: !override ['9090:80'] }\n",
  });
  expect(stack).toMatchObject({
    order: ["main_db", "migrate", "shop_app", "proxy"],
    main_db: { preset: "postgres", image: "postgres:16", aliases: ["pg"] },
    migrate: { isJob: true, container: { command: ["node", "migrate.js"] } },
    shop_app: {
      isFromBranch: true,
      ready: "/up",
      port: 3000,
      env: { FLAG: "true", GREETING: "$hello", URL: "postgres://main_db/shop" },
    },
    proxy: { isMain: true, isFromBranch: false, container: { mounts: [{ from: "proxy.conf", kind: "file" }] } },
  });
  expect(stack.proxy.publish).toEqual({ 9090: 80 });
  expect(stack.notes).toMatch(/takes the mail for mail.*not started again: proxy\.restart.*main_db\.shm_size/s);
});

test("the branch takes the place of the app's published image, as a build or from the source", async () => {
  const files = {
    "docker-compose.yml": {
      services: { app: { image: "images.example/acme/shop:latest" }, db: { image: "postgres" } },
    },
  };
  expect((await load(files)).app).toMatchObject({
    isFromBranch: true,
    container: { build: { dockerfile: "Dockerfile" } },
  });
  expect((await load(files, {}, { images: false, builds: false })).app).toMatchObject({
    isFromBranch: true,
    commands: { start: "node server.js" },
  });
});

test("a job in a database's image is no database", async () => {
  const services = {
    db: { image: "postgres" },
    schema: { image: "postgres", command: "psql -h db -f /schema.sql" },
    web: { build: "." },
  };
  expect((await load({ "compose.yaml": { services } })).schema.container.command[0]).toBe("psql");
});

test("from the source, a service is the project beside its Dockerfile, and a test runner is left out", async () => {
  const services = {
    api: { build: { context: ".", dockerfile: "api/Dockerfile" }, healthcheck: { test: "/usr/bin/probe" } },
    playwright: { build: "." },
  };
  const files = {
    "compose.yaml": { services },
    "api/Dockerfile": "FROM python\nEXPOSE 8000",
    "api/requirements.txt": "flask",
  };
  expect(await load(files, {}, { images: false, builds: false })).toMatchObject({
    order: ["api"],
    api: { dir: "api", port: 8000, readyCommand: undefined },
  });
});

test.for([
  ["web: { build: ., privileged: true }", "compose.yaml:2: services.web.privileged is refused"],
  [
    "ci: { image: a, volumes: ['/var/run/docker.sock:/s'] }",
    "services.ci.volumes mounts /var/run/docker.sock, which is refused",
  ],
  ["web: { build: ../other }", "services.web.build leaves the project"],
  ["web: { build: ., depends_on: [bd] }\n  db: { image: redis }", 'names "bd", which is not a service'],
  ["web: { build: ., ports: [eighty] }", 'has "eighty", which is no port'],
  ["web: { image: '${IMAGE:?name it}' }", "needs the variable IMAGE (name it)"],
  ["web: { extends: web }", "leads back to itself"],
  ["web: { build: ., depends_on: [api] }\n  api: { build: ., depends_on: [web] }", "could never start"],
  ["web: [", "compose.yaml:"],
])("%s is refused precisely", async ([services, complaint]) => {
  await expect(load({ "compose.yaml": `services:\n  ${services}\n` })).rejects.toMatchObject({
    reason: "InvalidCompose",
    message: expect.stringContaining(complaint),
  });
});

test.for([
  ["itself", "./compose.yaml", "compose.yaml:1: include[0] leads back to compose.yaml"],
  ["a file that includes it", "more/db.yaml", "more/db.yaml:1: include[0] leads back to compose.yaml"],
])("a compose file that includes %s is refused at the first repeat", async ([, included, complaint]) => {
  const files = {
    "compose.yaml": `include: [${included}]\nservices: { web: { build: . } }`,
    "more/db.yaml": "include: [../compose.yaml]",
  };
  await expect(load(files)).rejects.toMatchObject({
    reason: "InvalidCompose",
    message: `The compose file cannot be used (1 problem):\n${complaint}, so it would never end`,
  });
});

test("two files may include the same third one", async () => {
  const { order } = await load({
    "compose.yaml": "include: [a.yaml, b.yaml]\nservices: { web: { build: . } }",
    "a.yaml": "include: [db.yaml]",
    "b.yaml": "include: [db.yaml]",
    "db.yaml": "services: { db: { image: redis } }",
  });
  expect(order).toEqual(["db", "web"]);
});

test.for([{ image: "nginx:1" }, { build: "proxy" }])(
  "a published app behind the proxy %j does not pass",
  async (proxy) => {
    const compose = { services: { blog: { image: "ghost:5" }, proxy } };
    const sources = await sourcesOf({ "compose.yaml": compose, "proxy/Dockerfile": "FROM nginx" }, { "server.js": "" });
    const specs = await resolveServices({ compose: true }, sources.head, cluster);
    const report = await endsAtOnce({ sources, configs: { trusted: {} }, specs: { head: specs, base: specs } }, []);
    expect(report).toMatchObject({ verdict: "Inconclusive", reason: "NothingFromBranch" });
  },
);

test.for([
  ["docs/a.md", true],
  ["src/a.md", true],
  ["src/a.js", false],
  ["trialrun.yaml", false],
  ["Dockerfile", false],
])("with paths, a change to %s is filtered out: %s", async ([path, isOut]) => {
  const config = { services: { web: { dockerfile: "Dockerfile", paths: ["src", "!**/*.md"] } } };
  const sources = await sourcesOf({}, { [path]: "a" });
  expect(await isFilteredOut(sources, await resolveServices(config, sources.base, cluster), config)).toBe(isOut);
});

test("a compose stack runs from the source, on its published ports, with a WebSocket between its services", async () => {
  const handshake = `require("node:http").createServer((_, reply) => reply.end()).on("upgrade", ({ headers }, socket) => {
    const accept = require("node:crypto").createHash("sha1").update(headers["sec-websocket-key"] + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11").digest("base64");
    socket.on("error", () => {}).write("HTTP/1.1 101 OK\\r\\nUpgrade: websocket\\r\\nConnection: Upgrade\\r\\nSec-WebSocket-Accept: " + accept + "\\r\\n\\r\\n");
    socket.write(Buffer.from([0x81, 4, ...Buffer.from("live")]));
  }).listen(4000);`;
  const page = `html('<script>new WebSocket("ws://localhost:8400").onmessage = ({ data }) => document.write("It is " + data)</script>')`;
  const services = {
    web: { build: ".", ports: ["8300:3000"], depends_on: ["live_feed"] },
    live_feed: { build: ".", command: "node feed.js", ports: ["8400:4000"] },
  };
  const steps = [{ visit: "/" }, { expect: { text: "It is live" } }, { expect: { url: "localhost:8300" } }];
  const config = { compose: true, workflows: [{ name: "live", steps }], timeouts: { explore: "0", watch: "0" } };
  const project = await createProject(
    {
      ...app,
      "compose.yaml": { services },
      "trialrun.yaml": config,
      "feed.js": handshake,
      "server.js": serverSource({ "GET /": page }),
    },
    { "feed.js": `${handshake} ` },
  );
  const { report } = await project.run();
  expect(report.ran.workflows, report.summary).toMatchObject([{ head: "passed", base: "passed" }]);
});
