import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { freePorts } from "../ports.ts";

const version = "4.32.5";

/** Starts the API in `dir`, has Schemathesis look for 5xx, and gives the server's log. */
export type Schemathesis = (dir: string, ...options: string[]) => Promise<string>;

export async function installSchemathesis(scratch: string): Promise<Schemathesis> {
  const venv = join(scratch, "venv");
  await execa("python3", ["-m", "venv", venv]);
  await execa(join(venv, "bin/pip"), ["install", "--quiet", `schemathesis==${version}`]);
  return async (dir, ...options) => {
    const port = await freePorts();
    const server = execa(process.execPath, ["server.js"], { cwd: dir, env: { PORT: `${port}` }, reject: false });
    const target = [join(dir, "openapi.yaml"), "--url", `http://127.0.0.1:${port}`];
    const checks = ["--checks", "not_a_server_error", "--seed", "1"];
    // It keeps the examples that failed in its folder, and would try those first.
    const cwd = await mkdtemp(join(scratch, "schemathesis-"));
    const { all } = await execa(join(venv, "bin/st"), ["run", ...target, ...checks, ...options], {
      cwd,
      reject: false,
      all: true,
    });
    server.kill();
    const { stdout } = await server;
    if (stdout === "") throw new Error(`Schemathesis struck no fault:\n${all}`);
    return stdout;
  };
}
