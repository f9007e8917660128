import { execa } from "execa";
import { basicPassword } from "./credentials.ts";
import { type Incoming, Refusal, type Reply } from "./exchange.ts";
import { gitEnvironment } from "./git.ts";
import type { Site } from "./site.ts";

const gitPath = /^\/([^/]+\/[^/]+?)(?:\.git)?\/(info\/refs|git-upload-pack|git-receive-pack)$/;

const challenge: Reply = {
  status: 401,
  headers: { "www-authenticate": 'Basic realm="GitHub"' },
  body: "Invalid username or token.",
};

export async function serveGit(site: Site, request: Incoming): Promise<Reply> {
  const [, fullName, endpoint] = gitPath.exec(request.path) ?? [];
  if (!fullName || !endpoint) throw new Refusal("neither git nor the API", { status: 404, body: "Not Found" });

  // Git tries without credentials first, so that is no violation.
  if (!request.headers.authorization) return challenge;
  const caller = site.accounts.callerWith(basicPassword(request.headers.authorization));
  if (caller === "expired") return challenge;
  if (!caller) throw new Refusal("bad token", challenge);

  const repository = site.findRepository(fullName);
  if (!repository || !caller.sees(repository.fullName))
    throw new Refusal("no such repository", { status: 404, body: "Repository not found." });

  const service = endpoint === "info/refs" ? request.query.get("service") : endpoint;
  if (service !== "git-upload-pack") {
    throw new Refusal("git is read-only, over smart HTTP", { status: 403, body: "Only git-upload-pack is allowed." });
  }
  return runHttpBackend(repository.gitDir, endpoint, request);
}

async function runHttpBackend(gitDir: string, endpoint: string, request: Incoming): Promise<Reply> {
  const { stdout, stderr, failed } = await execa("git", ["http-backend"], {
    input: request.body,
    encoding: "buffer",
    stripFinalNewline: false,
    reject: false,
    extendEnv: false,
    env: {
      ...gitEnvironment,
      GIT_PROJECT_ROOT: gitDir,
      GIT_HTTP_EXPORT_ALL: "1",
      PATH_INFO: `/${endpoint}`,
      REQUEST_METHOD: request.method,
      QUERY_STRING: request.query.toString(),
      CONTENT_TYPE: request.headers["content-type"],
      CONTENT_LENGTH: String(request.body.length),
      HTTP_CONTENT_ENCODING: request.headers["content-encoding"],
      HTTP_GIT_PROTOCOL: request.headers["git-protocol"]?.toString(),
    },
  });
  const reply = parseCgiOutput(Buffer.from(stdout));
  if (failed || reply.status >= 400) {
    request.recordViolation(`git refused it: ${Buffer.from(stderr).toString().trim() || reply.status}`);
  }
  return reply;
}

function parseCgiOutput(output: Buffer): Reply {
  const headerEnd = output.indexOf("\r\n\r\n");
  if (headerEnd < 0) throw new Error("git http-backend gave no reply.");
  const fields = [...output.toString("latin1", 0, headerEnd).matchAll(/^(.+?): (.*)$/gm)];
  const { Status = "200", ...headers } = Object.fromEntries(fields.map(([, name = "", value = ""]) => [name, value]));
  return { status: Number.parseInt(Status, 10), headers, body: output.subarray(headerEnd + 4) };
}
