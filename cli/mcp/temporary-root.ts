import { spawn } from "node:child_process";
import { removeFolder } from "../../runner/sandbox/local/cleanup.ts";
import { makeScratchFolder } from "../local-run.ts";

/** Its input ends when the server dies. The pause lets the sides, which notice the same, stop writing. */
const sweep = 'read -r _; sleep 2; chmod -R u+rwx "$1"; rm -rf "$1"';

/**
 * Puts every temporary file of this process into one folder, and removes it after `work`. Clients kill a server a few
 * seconds after they ask it to end, which can be too soon to remove large sides, so a sweeper stands by.
 */
export async function withTemporaryRoot(work: () => Promise<void>): Promise<void> {
  const root = await makeScratchFolder({ holdsOthers: true });
  const sweeper = spawn("/bin/sh", ["-c", sweep, "sh", root], { detached: true, stdio: ["pipe", "ignore", "ignore"] });
  sweeper.on("error", () => {});
  process.env.TMPDIR = root;
  try {
    await work();
  } finally {
    await removeFolder(root).finally(() => sweeper.kill());
  }
}
