import { type GitOptions, gitOrNothing } from "./git.ts";

/** A checkout's remotes, with the one that changes merge into first. In a fork's clone that is upstream. */
export async function remotesOf(options: GitOptions): Promise<string[]> {
  const names = (await gitOrNothing(["remote"], options))?.split("\n").filter(Boolean) ?? [];
  const chosen = await gitOrNothing(["config", "--get-regexp", "^remote[.].*[.]gh-resolved$", "^base$"], options);
  // What `gh repo set-default` has recorded.
  const preferred = [/^remote\.(.*)\.gh-resolved /.exec(chosen ?? "")?.[1], "upstream", "origin"];
  return [...new Set([...preferred.flatMap((name) => (name && names.includes(name) ? name : [])), ...names])];
}

/** Of a git remote, without any login that it holds. Nothing for a path. */
export function webUrlOf(remote: string): string | undefined {
  const spelt = remote.replace(/^(?:[^@/:]+@)?([^@/:]+):(?!\/\/)\/?/, "ssh://$1/");
  if (!URL.canParse(spelt)) return undefined;
  const { protocol, origin, hostname, pathname } = new URL(spelt);
  return hostname ? (protocol.startsWith("http") ? origin : `https://${hostname}`) + pathname : undefined;
}

/** It fetches files only when they are first read. */
export const isPartial = async (options: GitOptions): Promise<boolean> =>
  (await gitOrNothing(["config", "--get-regexp", "^remote[.].*[.]promisor$"], options)) !== undefined;

/** As git has it, which may be an SSH address or a path. Empty for a remote that there is not. */
export const remoteUrl = async (remote: string, options: GitOptions): Promise<string> =>
  (await gitOrNothing(["remote", "get-url", "--", remote], options)) ?? "";
