import { type MessagePort, Worker } from "node:worker_threads";
import { messageOf } from "../../../lib/text.ts";
import { type FlatTree, type Grammar, type ParseFlat, parseHere } from "./parser.ts";

type Question = { id: number; grammar: Grammar; source: string };
type Reply = { id: number; tree?: FlatTree; failure?: string };

/** Parses on another core, while this one reads the trees. */
export class ParserThread {
  readonly #worker: Worker;
  readonly #waiting = new Map<number, (reply: Reply) => void>();
  #asked = 0;

  /** `program` calls `serveParses` when it is run as a worker. */
  constructor(program: URL) {
    this.#worker = new Worker(program).on("message", (reply: Reply) => {
      this.#waiting.get(reply.id)?.(reply);
      this.#waiting.delete(reply.id);
    });
  }

  readonly parse: ParseFlat = async (grammar, source) => {
    const id = this.#asked++;
    this.#worker.postMessage({ id, grammar, source } satisfies Question);
    const { tree, failure } = await new Promise<Reply>((resolve) => this.#waiting.set(id, resolve));
    if (failure !== undefined) throw new Error(failure);
    return tree;
  };

  async stop(): Promise<void> {
    await this.#worker.terminate();
  }
}

export function serveParses(port: MessagePort): void {
  port.on("message", ({ id, grammar, source }: Question) =>
    parseHere(grammar, source).then(
      (tree) => port.postMessage({ id, tree } satisfies Reply, tree ? [tree.cells.buffer as ArrayBuffer] : []),
      (error) => port.postMessage({ id, failure: messageOf(error) } satisfies Reply),
    ),
  );
}
