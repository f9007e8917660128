import { RunError } from "../../crds/verdict.ts";
import { grouped, messageOf, plural } from "../../lib/text.ts";
import type { Sources } from "../project/source.ts";
import { Repository } from "../reach/scripts/repository.ts";
import type { Feed, Recording } from "./recording.ts";
import { type ExceptionShape, exceptionShape } from "./scrub/exceptions.ts";
import { type RequestShape, shapesOf, type Vocabularies } from "./scrub/requests.ts";
import { Vocabulary } from "./scrub/vocabulary.ts";

/** Requests of one shape, and how they ended. */
export interface Traffic {
  shape: RequestShape;
  /** The tracer's name of the service that took them. */
  service?: string;
  requests: number;
  /** Answered with a 5xx. */
  failures: number;
  /** Answered with a 4xx. */
  refusals: number;
}

export interface Thrown extends ExceptionShape {
  count: number;
}

/** What telemetry says of shipped code, with no credential or personal value left in it. */
export interface Production {
  /** Those that could be read. */
  sources: string[];
  /** The most frequent first. */
  traffic: Traffic[];
  thrown: Thrown[];
  /** What was not read, a sentence each. */
  problems: string[];
}

const maxFeeds = 100;
/** Once this many are read, no further source is opened. */
const maxRequests = 500_000;
const maxExceptionsPerFeed = 5000;
const maxProblems = 5;

/** A feed that cannot be read costs only itself. */
export async function readProduction(feeds: Feed[], { head, base }: Sources): Promise<Production> {
  const texts = await base.texts();
  const words = { base: new Vocabulary(texts), either: new Vocabulary(texts, await head.texts()) };
  const tally = new Tally(words, new Repository(await base.blobIds()));
  const [sources, problems]: [string[], string[]] = [[], []];
  let opened = 0;
  for (const { label, read } of feeds) {
    if (opened === maxFeeds || tally.requests >= maxRequests) break;
    opened += 1;
    try {
      const recording = await read();
      tally.add(recording);
      sources.push(label);
      if (recording.leftOut.length > 0) problems.push(`In the telemetry of ${label}: ${recording.leftOut.join(", ")}.`);
    } catch (error) {
      if (error instanceof RunError && error.reason === "Interrupted") throw error;
      problems.push(`The telemetry of ${label} was not used: ${messageOf(error).replace(/\.$/, "")}.`);
    }
  }
  const untold = problems.splice(maxProblems).length;
  if (untold > 0) problems.push(`${plural(untold, "more telemetry source")} could not be read in full.`);
  if (opened < feeds.length) {
    const limits = `${maxFeeds} sources or ${grouped(maxRequests)} requests`;
    problems.push(`Past the limit of ${limits}, ${plural(feeds.length - opened, "telemetry source")} went unread.`);
  }
  return {
    sources,
    traffic: [...tally.traffic.values()].sort((a, b) => b.requests - a.requests),
    thrown: [...tally.thrown.values()].sort((a, b) => b.count - a.count),
    problems,
  };
}

/** Keeps shapes and counts, so that a recording can be dropped as soon as it is added. */
class Tally {
  readonly traffic = new Map<string, Traffic>();
  readonly thrown = new Map<string, Thrown>();
  requests = 0;
  readonly #words: Vocabularies;
  readonly #repository: Repository;

  constructor(words: Vocabularies, repository: Repository) {
    this.#words = words;
    this.#repository = repository;
  }

  add({ requests, exceptions }: Recording): void {
    this.requests += requests.length;
    for (const [index, shape] of shapesOf(requests, this.#words).entries()) {
      const { service, status = 0 } = requests[index] ?? {};
      const key = JSON.stringify([shape, service]);
      const known = this.traffic.get(key) ?? { shape, service, requests: 0, failures: 0, refusals: 0 };
      known.requests += 1;
      known.failures += Number(status >= 500);
      known.refusals += Number(status >= 400 && status < 500);
      this.traffic.set(key, known);
    }
    for (const exception of exceptions.slice(0, maxExceptionsPerFeed)) {
      const shape = exceptionShape(exception, this.#words.base, this.#repository);
      const key = JSON.stringify(shape);
      if (shape) this.thrown.set(key, { ...shape, count: (this.thrown.get(key)?.count ?? 0) + 1 });
    }
  }
}
