import { execa } from "execa";
import { expect, test } from "vitest";
import { createProject } from "../../test/support/project.ts";
import { listRefsRequest, packetLines, refsIn } from "./ref-listing.ts";

test("git's list of refs reads the same in both versions of its protocol", async () => {
  const { dir, git } = await createProject({ "a.txt": "a" });
  await git("tag", "--annotate", "--message=One", "vé1");
  const [commit, tag] = (await git("rev-parse", "main", "vé1")).split("\n");
  const ask = async (version: number, flags: string[], input?: Buffer) => {
    const options = { input, env: { GIT_PROTOCOL: `version=${version}` }, encoding: "buffer" } as const;
    const { stdout } = await execa("git", ["upload-pack", "--stateless-rpc", ...flags, dir], options);
    return Object.fromEntries(refsIn(packetLines(Buffer.from(stdout))));
  };
  const refs = { HEAD: commit, "refs/heads/main": commit, "refs/tags/vé1": tag, "refs/tags/vé1^{}": commit };
  expect(await ask(0, ["--advertise-refs"])).toEqual({ ...refs, "refs/heads/change": commit });
  expect(await ask(2, [], listRefsRequest(["HEAD", "refs/heads/main", "refs/tags/vé1"]))).toEqual(refs);
});

test.for(["<html>Sign in</html>", "0040cut short", "000eERR denied"])("%j is not taken for an empty list", (reply) => {
  expect(() => refsIn(packetLines(Buffer.from(reply)))).toThrow("The host");
});
