import { readdir, readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { execa } from "execa";
import { type Listening, listen } from "../../../lib/sockets.ts";
import { cacheDir } from "../harness/paths.ts";
import { pythonIndexPort } from "../harness/provider.ts";

/** Serves the wheels of a requirements file to the stack image's pip. */
export async function startPythonIndex(host: string, requirements: string): Promise<Listening> {
  const dir = join(cacheDir, "wheels");
  const forImage = ["--python-version=3.11", "--only-binary=:all:"];
  await execa("python3", ["-m", "pip", "download", "--dest", dir, ...forImage, "--requirement", requirements]);
  const wheels = await readdir(dir);
  const server = createServer(async ({ url = "" }, response) => {
    const name = url.replaceAll("/", "");
    if (wheels.includes(name)) return response.end(await readFile(join(dir, name)));
    const own = wheels.filter((wheel) => wheel.toLowerCase().startsWith(`${name.replaceAll("-", "_")}-`));
    response
      .setHeader("content-type", "text/html")
      .end(own.map((wheel) => `<a href="/${wheel}">${wheel}</a>`).join("\n"));
  });
  return listen(server, { host, port: pythonIndexPort });
}
