import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { git } from "../../support/github/git.ts";
import { mailerSource } from "../../support/mailer.ts";
import type { Installation } from "./installation.ts";

export const awkwardBranch = `féature/日本語-$(id);'a'&"b"|\`c\`>#%20/${"long-".repeat(45)}end`;

const config = `
services:
  web:
    start: node server.js
    ready: /
    resources: { memory: 256Mi }
timeouts: { explore: 0 }
workflows:
  - name: greets
    steps:
      - request: GET /
        expect: { status: 200, text: Hello }
      - request: POST /
      - { mail: ada@example.com, expect: { text: Hello } }
`;

const server = (greeting: string) => `${mailerSource}
require("node:http").createServer(async ({ method }, reply) => {
  if (method === "POST") await sendMail("ada@example.com", "Greeting", "${greeting}");
  reply.end("${greeting}");
}).listen(process.env.PORT);
`;

/** An app that needs no install, as `acme/tiny`. Pull request 1 is harmless, and so is 2, from `awkwardBranch`. */
export async function addTinyApp({ github, scratchDir }: Installation): Promise<{ url: string; headSha: string }> {
  const dir = join(scratchDir, "tiny");
  await mkdir(dir);
  const commit = async (greeting: string) => {
    await writeFile(join(dir, "server.js"), server(greeting));
    await git(dir, "add", "--all");
    await git(dir, "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--message", greeting);
  };
  await git(dir, "init", "--initial-branch=main");
  await writeFile(join(dir, "trialrun.yaml"), config);
  await commit("Hello");
  await git(dir, "switch", "--create", "friendlier");
  await commit("Hello there");
  await git(dir, "branch", awkwardBranch);

  await github.addRepository("acme/tiny", dir);
  const pull = { base: "main", title: "Be friendlier" };
  const { headSha } = await github.openPullRequest("acme/tiny", { ...pull, number: 1, head: "friendlier" });
  await github.openPullRequest("acme/tiny", { ...pull, number: 2, head: awkwardBranch });
  return { url: `${github.url}/acme/tiny`, headSha };
}
