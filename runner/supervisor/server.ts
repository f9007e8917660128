import { createReadStream, mkdirSync } from "node:fs";
import { mkdir, stat } from "node:fs/promises";
import type { Server } from "node:http";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { Readable } from "node:stream";
import { realPathInside, writeInside } from "../../lib/inside.ts";
import { dial, type Listening, listen, serveTunnels, splice } from "../../lib/sockets.ts";
import { createControlServer } from "../net/control-server.ts";
import { unpackData, unpackSource } from "./archives.ts";
import { findByName, layFile, packBounded, readBounded } from "./files.ts";
import { fillMounts, lookUpUser } from "./image.ts";
import { ImagePipes } from "./image-pipes.ts";
import { Probes } from "./probes.ts";
import { Processes } from "./processes.ts";
import type { ContainerSetup, Folders, LaidFile, SpawnRequest } from "./protocol.ts";
import { Snapshots } from "./snapshots.ts";

export interface SupervisorOptions {
  root: string;
  tmp: string;
  tokenDigest: string;
  /** The side has a PID namespace of its own. */
  isolated?: boolean;
}

const portPollMs = 10;

/** A passive server beside one service. It decides nothing, and holds no token. */
export function createSupervisor({ root, tmp, tokenDigest, isolated = false }: SupervisorOptions): {
  server: Server;
  stop(): Promise<void>;
} {
  const folders: Folders = { app: join(root, "app"), home: join(root, "home"), files: join(root, "files"), tmp };
  for (const folder of Object.values(folders)) mkdirSync(folder, { recursive: true });
  const inherited = Object.entries(process.env).filter(([name]) => !/^(TRIALRUN|KUBERNETES)_/.test(name));
  const processes = new Processes(
    folders.app,
    { ...Object.fromEntries(inherited), HOME: folders.home, TMPDIR: tmp },
    isolated,
  );
  const snapshots = new Snapshots(folders, join(root, "snapshots"));
  const probes = new Probes(folders.files);
  const exposed: Listening[] = [];
  const { app, server } = createControlServer(tokenDigest);

  function rootNamed(name = ""): string {
    const folder = snapshots.roots.get(name);
    if (!folder) throw new Error(`no data is kept in ${name}`);
    return folder;
  }

  app.get("/folders", (context) => context.json(folders));
  app.put("/source", async (context) => {
    await unpackSource(context.env.incoming, folders.app);
    return context.json({});
  });
  app.put("/files/:name{.+}", async (context) => {
    await writeInside(folders.files, context.req.param("name"), context.env.incoming);
    return context.json({});
  });
  app.get("/files/:name{.+}", async (context) => {
    const path = await realPathInside(folders.files, join(folders.files, context.req.param("name")));
    if (!path || !(await stat(path)).isFile()) return context.notFound();
    return context.body(Readable.toWeb(createReadStream(path)) as ReadableStream);
  });
  app.get("/users/:user", async (context) => context.json(await lookUpUser(context.req.param("user"))));
  app.post("/container", async (context) => {
    const { workdir, data, mounts, keepsHome } = await context.req.json<ContainerSetup>();
    await fillMounts(root, folders.app, mounts);
    for (const folder of [workdir, ...data]) await mkdir(folder, { recursive: true }).catch(() => {});
    folders.app = workdir;
    processes.enterImage(workdir, keepsHome ? { HOME: process.env.HOME } : {}, new ImagePipes(root));
    snapshots.coverInstead([workdir, ...data]);
    return context.json({});
  });
  app.post("/lay", async (context) => {
    for (const file of await context.req.json<LaidFile[]>()) await layFile(folders.app, file);
    return context.json({});
  });
  app.post("/read", async (context) => {
    const { path, maxBytes } = await context.req.json<{ path: string; maxBytes: number }>();
    return context.json((await readBounded(path, Object.values(folders), maxBytes))?.toString("base64") ?? null);
  });
  app.post("/find", async (context) =>
    context.json(await findByName(folders.app, (await context.req.json<{ name: string }>()).name)),
  );
  app.post("/probes/ask", async (context) => {
    const { question, waitMs } = await context.req.json<{ question: string; waitMs: number }>();
    return context.json(await probes.ask(question, waitMs));
  });
  app.post("/probes/records", async (context) => context.json(await probes.takeRecords()));
  app.post("/processes", async (context) => context.json(processes.spawn(await context.req.json<SpawnRequest>())));
  app.get("/processes/:id/exit", async (context) =>
    context.json(await processes.exitOf(Number(context.req.param("id")), Number(context.req.query("waitMs")))),
  );
  app.get("/processes/:id/port/:port", async (context) => {
    const { id, port } = context.req.param();
    const deadline = Date.now() + Number(context.req.query("waitMs"));
    // Nothing tells us of a new listener, and asking from here costs far less than a tunnel for each try.
    const isOpen = () =>
      dialOwn(Number(port)).then(
        (socket) => Boolean(socket.destroy()),
        () => false,
      );
    let exit = await processes.exitOf(Number(id), 0);
    while (!exit && Date.now() < deadline && !(await isOpen())) exit = await processes.exitOf(Number(id), portPollMs);
    return context.json(exit);
  });
  app.get("/processes/:id/events", (context) =>
    context.json(processes.journal.since(Number(context.req.query("since")), Number(context.req.param("id")))),
  );
  app.post("/kill", async (context) => {
    const { id, graceMs } = await context.req.json<{ id?: number; graceMs: number }>();
    if (id === undefined) await Promise.all(exposed.splice(0).map((one) => one.close()));
    await processes.kill(id, graceMs);
    return context.json({});
  });
  app.post("/forwards", async (context) => {
    const { port, target } = await context.req.json<{ port: number; target: { host: string; port: number } }>();
    for (const host of ["127.0.0.1", "::1"]) {
      const forwarder = createServer({ noDelay: true }, (socket) =>
        splice(socket, connect({ ...target, noDelay: true })),
      );
      // A pod may have no IPv6, or no right to a low port. The service's name still leads there.
      await listen(forwarder.unref(), { host, port }).catch(() => {});
    }
    return context.json({});
  });
  app.post("/expose", async (context) => {
    const relay = createServer({ noDelay: true, pauseOnConnect: true }, (socket) =>
      dialOwn(socket.localPort ?? 0).then(
        (upstream) => splice(socket, upstream),
        () => socket.destroy(),
      ),
    );
    // A server that listens on every address holds the port already.
    await listen(relay, await context.req.json()).then(
      (one) => exposed.push(one),
      () => {},
    );
    return context.json({});
  });
  app.get("/alive", (context) => context.json(processes.alive().length > 0));
  app.get("/ports", (context) => context.json(processes.listeningPorts()));
  app.put("/snapshots/:name", (context) => context.json(snapshots.save(context.req.param("name"))));
  app.post("/snapshots/:name/restore", (context) => {
    snapshots.restore(context.req.param("name"));
    probes.clear();
    return context.json({});
  });
  app.get("/roots", (context) => context.json([...snapshots.roots.keys()]));
  app.get("/snapshots/:name/since", async (context) => {
    const cwd = rootNamed(context.req.query("root"));
    const paths = snapshots.dataSince(context.req.param("name"), cwd);
    return context.json(
      (await packBounded(cwd, paths, Number(context.req.query("maxBytes"))))?.toString("base64") ?? null,
    );
  });
  app.put("/data", async (context) => {
    await unpackData(context.env.incoming, rootNamed(context.req.query("root")));
    return context.json({});
  });

  serveTunnels(server, tokenDigest, async (target) => {
    const upstream = await dialOwn(Number(target.split(":")[1]));
    return (socket) => splice(socket, upstream);
  });

  return { server, stop: () => processes.kill(undefined, 0) };
}

/** An app that binds to "localhost" may have taken either address. */
const dialOwn = (port: number) => dial({ host: "127.0.0.1", port }).catch(() => dial({ host: "::1", port }));
