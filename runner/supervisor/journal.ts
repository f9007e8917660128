import type { Exit, ProcessEvent } from "./protocol.ts";

const keptPerProcess = 2 * 1024 * 1024;
const keptProcesses = 8;
/** Charged for each event, so that a flood of single characters is bounded too. */
const eventOverhead = 100;

interface Track {
  events: ProcessEvent[];
  size: number;
  printed: number;
}

/** What processes printed and how they ended. It keeps the latest of each, so memory stays flat. */
export class Journal {
  readonly #tracks = new Map<number, Track>();
  #seq = 0;

  output(process: number, stream: "stdout" | "stderr", text: string): void {
    const track = this.#track(process);
    track.events.push({ ...this.#stamp(process), type: "output", stream, text, offset: track.printed });
    track.printed += text.length;
    track.size += text.length + eventOverhead;
    while (track.size > keptPerProcess) {
      const oldest = track.events.findIndex((event) => event.type === "output");
      const [dropped] = track.events.splice(oldest, 1);
      track.size -= (dropped?.type === "output" ? dropped.text.length : 0) + eventOverhead;
    }
  }

  exit(process: number, exit: Exit): void {
    this.#track(process).events.push({ ...this.#stamp(process), type: "exit", exit });
    const ended = [...this.#tracks].filter(([, track]) => track.events.some((event) => event.type === "exit"));
    const others = ended.filter(([id]) => id !== process);
    for (const [id] of others.slice(0, -keptProcesses)) this.#tracks.delete(id);
  }

  since(seq: number, process: number): ProcessEvent[] {
    return this.#tracks.get(process)?.events.filter((event) => event.seq > seq) ?? [];
  }

  #track(process: number): Track {
    const track = this.#tracks.get(process) ?? { events: [], size: 0, printed: 0 };
    this.#tracks.set(process, track);
    return track;
  }

  #stamp(process: number) {
    this.#seq += 1;
    return { seq: this.#seq, time: Date.now(), process };
  }
}
