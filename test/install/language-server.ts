import { fork } from "node:child_process";
import { EventEmitter, on, once } from "node:events";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { onTestFinished } from "vitest";

const program = createRequire(import.meta.url).resolve("yaml-language-server/bin/yaml-language-server");

/** By default the server downloads catalogues of schemas. */
const settings = {
  yaml: {
    schemaStore: { enable: false },
    kubernetesCRDStore: { enable: false },
    validate: true,
    hover: true,
    completion: true,
  },
};

/** The real yaml-language-server, asked as an editor asks it. */
export async function startLanguageServer() {
  const server = fork(program, ["--node-ipc"], { execArgv: [] });
  onTestFinished(() => void server.kill());
  const send = (message) => server.send({ jsonrpc: "2.0", ...message });
  const heard = new EventEmitter();
  server.on("exit", (code) => code && heard.emit("error", new Error(`The language server exited with ${code}.`)));
  server.on("message", ({ id, method, params, result }) => {
    if (!method) heard.emit(`reply ${id}`, result);
    else if (id === undefined) heard.emit(method, params);
    else send({ id, result: params?.items?.map(({ section }) => settings[section] ?? {}) ?? null });
  });

  let lastId = 0;
  async function ask(method, params) {
    send({ id: ++lastId, method, params });
    return (await once(heard, `reply ${lastId}`))[0];
  }

  await ask("initialize", {
    processId: process.pid,
    rootUri: null,
    capabilities: { workspace: { configuration: true } },
  });
  send({ method: "initialized", params: {} });

  async function open(path: string, text: string) {
    const uri = pathToFileURL(path).href;
    const at = (line, character) => ({ textDocument: { uri }, position: { line, character } });
    const published = on(heard, "textDocument/publishDiagnostics");
    send({ method: "textDocument/didOpen", params: { textDocument: { uri, languageId: "yaml", version: 1, text } } });
    for await (const [params] of published) {
      if (params.uri !== uri) continue;
      return {
        problems: params.diagnostics.map(({ range, message }) => `${range.start.line + 1}: ${message}`),
        hover: async (line, character) => (await ask("textDocument/hover", at(line, character)))?.contents.value,
        complete: async (line, character) =>
          (await ask("textDocument/completion", at(line, character))).items.map(({ label }) => label),
      };
    }
  }
  return { open };
}
