import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { type Debugger, type Profiler, Session } from "node:inspector";
import { join } from "node:path";
import { probeFolders } from "../../supervisor/probe-folder.ts";
import { type CoverageRecord, countedRanges, scriptFolder } from "./protocol.ts";

/** Has V8 count what runs in this thread, and writes the counts out. All is synchronous, so it works at exit. */
export class Recorder {
  readonly #session = new Session();
  readonly #filesDir: string;
  /** The app's own scripts, by V8's id. */
  readonly #scripts = new Map<string, { url: string; hash: string }>();

  constructor(filesDir: string) {
    this.#filesDir = filesDir;
    mkdirSync(join(filesDir, scriptFolder), { recursive: true });
    this.#session.connect();
    // Only the debugger knows a script's text after a loader has compiled it.
    this.#post("Debugger.enable");
    this.#post("Debugger.setSkipAllPauses", { skip: true });
    this.#session.on("Debugger.scriptParsed", ({ params }) => {
      if (isAppScript(params)) this.#scripts.set(params.scriptId, { url: params.url, hash: params.hash });
    });
    this.#post("Profiler.enable");
    this.#post("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
  }

  record(isStartUp = false): void {
    const coverage = this.#post<Profiler.TakePreciseCoverageReturnType>("Profiler.takePreciseCoverage");
    const scripts = (coverage?.result ?? []).flatMap(({ scriptId, functions }) => {
      const script = this.#scripts.get(scriptId);
      if (!script) return [];
      this.#saveText(scriptId, script.hash);
      return [{ ...script, ranges: countedRanges(functions) }];
    });
    const record: CoverageRecord = { isStartUp, scripts };
    if (scripts.length > 0) this.#write(probeFolders.records, randomUUID(), JSON.stringify(record));
  }

  #saveText(scriptId: string, hash: string): void {
    if (existsSync(join(this.#filesDir, scriptFolder, hash))) return;
    const reply = this.#post<Debugger.GetScriptSourceReturnType>("Debugger.getScriptSource", { scriptId });
    if (reply) this.#write(scriptFolder, hash, reply.scriptSource);
  }

  /** A reader never sees half a file. */
  #write(folder: string, name: string, text: string): void {
    const draft = join(this.#filesDir, folder, `.${randomUUID()}`);
    writeFileSync(draft, text);
    renameSync(draft, join(this.#filesDir, folder, name));
  }

  /** A session with its own thread is answered before `post` returns. */
  #post<Reply>(method: string, params: object = {}): Reply | undefined {
    let reply: Reply | undefined;
    this.#session.post(method, params, (error, result) => {
      if (!error) reply = result as Reply;
    });
    return reply;
  }
}

/** Dev servers evaluate modules that have a source map and no name. */
function isAppScript({ url, sourceMapURL }: Debugger.ScriptParsedEventDataType): boolean {
  if (url === "") return Boolean(sourceMapURL);
  return !/^(node|data|wasm):|\/node_modules\/|\/\.yarn\/|\/\.pnp\./.test(url);
}
