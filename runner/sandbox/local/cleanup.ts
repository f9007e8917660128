import { rm } from "node:fs/promises";
import { execa } from "execa";

/** Undoes things in reverse order. One that fails does not keep the others from running. */
export class Cleanup {
  #actions: (() => Promise<unknown>)[] = [];

  add(action: () => Promise<unknown>): void {
    this.#actions.push(action);
  }

  async run(): Promise<void> {
    const errors: unknown[] = [];
    for (const action of this.#actions.splice(0).reverse()) await action().catch((error) => errors.push(error));
    if (errors.length > 0) throw errors[0];
  }
}

export async function removeFolder(dir: string): Promise<void> {
  const remove = () => rm(dir, { recursive: true, force: true, maxRetries: 3 });
  // Go, for one, leaves folders that their owner may not write to.
  await remove().catch(() => execa("chmod", ["-R", "u+rwx", dir], { reject: false }).then(remove));
}
