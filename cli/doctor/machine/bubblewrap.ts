import { writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { join } from "node:path";
import { execa } from "execa";
import { listen } from "../../../lib/sockets.ts";
import { bubblewrapArguments, bubblewrapProblem } from "../../../runner/sandbox/local/bubblewrap.ts";
import { failure, type Outcome, ok, undecided, warning } from "../check.ts";
import { withTemporaryFolder } from "./temporary-folder.ts";

const cure =
  "Install bubblewrap, and let your user make user namespaces. Until then only the working tree runs, and not isolated.";

/** Prints which of a file and a port of ours it reaches. */
const reachOut = `
const [file, port] = process.argv.slice(1);
const end = (...more) => {
  console.log([...(fs.existsSync(file) ? ["files"] : []), ...more].join(" and "));
  process.exit();
};
net.connect(port, "127.0.0.1").on("connect", () => end("network")).on("error", () => end());`;

export async function bubblewrap(cancelSignal: AbortSignal): Promise<Outcome> {
  if (process.platform !== "linux") {
    return warning("Only Linux has bubblewrap, so runs are not isolated.", "Run a stranger's code with --cluster.");
  }
  const problem = await bubblewrapProblem();
  if (problem) return failure(`${problem}.`, cure);

  return withTemporaryFolder(async (dir) => {
    const file = join(dir, "private");
    await writeFile(file, "");
    const server = await listen(createServer(), { host: "127.0.0.1", port: 0 });
    try {
      const args = ["--eval", reachOut, file, String(server.port)];
      const options = { cancelSignal, timeout: 60_000, extendEnv: false, env: { PATH: process.env.PATH } };
      const control = await execa(process.execPath, args, options);
      if (control.stdout !== "files and network") {
        return undecided(
          "Even outside bubblewrap, a process cannot reach localhost.",
          "Check this machine's firewall.",
        );
      }
      const confinement = await bubblewrapArguments(dir, { writable: {}, readOnly: {} });
      const inside = await execa("bwrap", [...confinement, process.execPath, ...args], { ...options, reject: false });
      if (inside.failed) return failure(`Node does not start in bubblewrap: ${inside.stderr}`, cure);
      return inside.stdout
        ? failure(`A process in bubblewrap reached your ${inside.stdout}.`, "Check that bwrap on PATH is the real one.")
        : ok("A process in it reaches neither your files nor your network");
    } finally {
      await server.close();
    }
  });
}
