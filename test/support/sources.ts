import { Checkout } from "../../runner/project/checkout.ts";
import type { Sources } from "../../runner/project/source.ts";
import { createProject, temporaryFolder } from "./project.ts";

/** The two sides of a real repository, whose files are given as `createProject` takes them. */
export async function sourcesOf(base: object, change: object = {}): Promise<Sources> {
  const { dir } = await createProject(base, change);
  const checkout = await Checkout.open(dir, await temporaryFolder(), new AbortController().signal);
  return checkout.sources(undefined, "main", []);
}
