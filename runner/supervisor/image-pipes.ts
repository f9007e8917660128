import { constants, openSync } from "node:fs";
import { Socket } from "node:net";
import { join } from "node:path";
import { pipeNames } from "../../crds/sandbox-pods.ts";

type Listener = (stream: (typeof pipeNames)[number], text: string) => void;

/** The output of an image's own command. Images log by opening /dev/stderr, which fails on the sockets that Node gives. */
export class ImagePipes {
  readonly #writers: number[];
  #listener: Listener = () => {};

  constructor(dir: string) {
    this.#writers = pipeNames.map((name) => {
      const fd = openSync(join(dir, name), constants.O_RDONLY | constants.O_NONBLOCK);
      const writer = openSync(join(dir, name), constants.O_WRONLY);
      new Socket({ fd, writable: false })
        .setEncoding("utf8")
        .on("data", (text: string) => this.#listener(name, text))
        .unref();
      return writer;
    });
  }

  /** The descriptors for one command, until the next. */
  lend(listener: Listener): number[] {
    this.#listener = listener;
    return this.#writers;
  }
}
