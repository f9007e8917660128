import { readdir } from "node:fs/promises";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { onTestFinished } from "vitest";
import { cliPath, configWith, serverSource, temporaryFolder } from "./project.ts";

/** The official client on the built CLI, which has a temporary folder of its own. */
export async function connect(dir, args = [], env = {}) {
  const tmp = await temporaryFolder();
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [cliPath, "mcp", dir, ...args],
    env: {
      ...process.env,
      TMPDIR: tmp,
      XDG_DATA_HOME: await temporaryFolder(),
      TRIALRUN_CACHE_DIR: await temporaryFolder(),
      TRIALRUN_MODEL: "",
      ...env,
    },
  });
  const client = new Client({ name: "test", version: "1" });
  /** Among them is any line on standard output that is not protocol. */
  const protocolErrors = [];
  client.onerror = (error) => protocolErrors.push(error);
  await client.connect(transport);
  onTestFinished(() => client.close());
  // With the list, the client holds structured content to each tool's schema.
  const { tools } = await client.listTools();

  async function callOnce(name, input = {}, options = {}) {
    const { content, structuredContent, isError } = await client.callTool(
      { name, arguments: input },
      undefined,
      options,
    );
    return { ...structuredContent, text: content[0].text, image: content[1], isError };
  }

  /** Waits for a job as an agent would. */
  async function call(name, input = {}, options = {}) {
    const result = await callOnce(name, input, options);
    const job = /^STILL RUNNING: ([\w-]+)/.exec(result.text)?.[1];
    return job ? call("wait", { job }, options) : result;
  }

  const leftovers = () => readdir(tmp, { recursive: true });
  return { client, tools, call, callOnce, protocolErrors, leftovers, pid: transport.pid };
}

/** What is left of an answer without the text that it marks as data. */
export const ownWords = (text) => text.replace(/<data[ >].*?<\/data>/gs, "");

/** A server that keeps notes. `text` is the code that makes a note of a request's body. */
export const notesServer = (text = 'String(body.text ?? "")', routes = {}) =>
  serverSource(
    {
      "GET /": `html("<h1>Notes</h1><p>" + state.notes.length + " kept</p><a href='/next'>Next</a>");`,
      "POST /notes": `state.notes.push(${text}); json({ count: state.notes.length }, 201);`,
      ...routes,
    },
    "state.notes = [];",
  );

export const notesApp = (steps = [{ request: "GET /" }], more = {}) => ({
  "server.js": notesServer(),
  "trialrun.yaml": configWith(steps, more),
});
