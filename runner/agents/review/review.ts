import pLimit from "p-limit";
import type { Investigation } from "../../../crds/report.ts";
import { isAlone } from "../../engine/alone.ts";
import type { RunContext } from "../../engine/context.ts";
import type { Docket } from "../../engine/findings/docket.ts";
import { Change } from "../../explorers/change.ts";
import { learnLogins } from "../../memory/logins/learn.ts";
import type { WeighedNote } from "../../memory/notes.ts";
import { Annex } from "../annex.ts";
import type { Crew } from "../crew.ts";
import { twinContext } from "../twins.ts";
import { type Inquiry, investigate } from "./investigate.ts";
import { hasModelCode } from "./model-code.ts";
import { notesOf } from "./notes.ts";
import { accountOf, open, type Proof, prove } from "./prove.ts";
import { type Background, readChange, type Suspicion } from "./readers.ts";
import { SidePool } from "./side-pool.ts";
import type { Take } from "./take.ts";

/** The share of tokens and time for readers and investigators. The rest is for the confirmer and for fixes. */
const shareForTalk = 0.6;

/** Reads the change, has each suspicion tried, and files what replays confirm. Returns the unconfirmed notes. */
export async function review(
  crew: Crew,
  docket: Docket,
  background: Background,
  startupMs: number,
): Promise<WeighedNote[]> {
  const { context, budget, account } = crew;
  const talkers = { ...crew, budget: budget.first(shareForTalk) };
  context.progress({ state: "doing", message: `A model reads the ${isAlone(context.sources) ? "code" : "change"}` });
  const { suspicions, remarks } = await readChange(talkers, background);
  const copiesAreWorthIt = context.sandbox.isolation.isolated && startupMs < budget.allowance.ms / 4;
  const inquiries = await inquire(talkers, suspicions, background, copiesAreWorthIt ? crew.spareSides : 0);
  account.investigations = await proveAll(crew, docket, inquiries);
  const recordings = inquiries.flatMap((inquiry) => inquiry.recordings);
  const logins = await crew.bestEffort(() => learnLogins({ ...context, signal: budget.signal }, recordings));
  if (logins?.length) account.logins = logins;

  const settled = [...account.investigations.filter(({ outcome }) => outcome !== "open"), ...docket.findings];
  return notesOf(
    remarks,
    context.sources.head,
    settled.flatMap(({ location }) => location ?? []),
    background.teachings,
  );
}

function inquire(crew: Crew, suspicions: Suspicion[], background: Background, copies: number): Promise<Inquiry[]> {
  return Annex.during(crew.context.sandbox, (annex) => {
    const [pool, onBase] = [new SidePool(crew, annex, copies), pLimit(1)];
    const tryOne = (suspicion: Suspicion) =>
      pool.lend((side) => investigate(crew, suspicion, background, { side, onBase }));
    return Promise.all(
      suspicions.map(
        async (suspicion) =>
          (await crew.bestEffort(() => tryOne(suspicion))) ?? { suspicion, takes: [], recordings: [] },
      ),
    );
  });
}

async function proveAll(crew: Crew, docket: Docket, inquiries: Inquiry[]): Promise<Investigation[]> {
  const change = await Change.between(crew.context.sources);
  const proofs = new Map<Take, Proof>();
  // One cause is one finding, so the steps that could block go first.
  const doubt = ({ failedHard, env, mocks }: Take) =>
    Number(!failedHard) * 100 + Object.keys({ ...env, ...mocks }).length;
  const queue = inquiries
    .flatMap((inquiry) =>
      inquiry.takes.map((take) => ({ inquiry, take, hasCode: hasModelCode(take, crew.specs.head) })),
    )
    .sort(
      (a, b) =>
        Number(a.take.isFallback ?? false) - Number(b.take.isFallback ?? false) ||
        Number(a.hasCode) - Number(b.hasCode) ||
        doubt(a.take) - doubt(b.take),
    );

  await Annex.during(crew.context.sandbox, async (annex) => {
    let copies: Promise<RunContext> | undefined;
    for (const [index, { inquiry, take, hasCode }] of queue.entries()) {
      if (take.isFallback && inquiry.takes.some((other) => proofs.get(other)?.outcome === "found")) continue;
      if (hasCode && crew.spareSides < 2) {
        proofs.set(take, {
          ...accountOf(take),
          ...open("A model's script is replayed only where two more sides may exist."),
        });
        continue;
      }
      const proof = await crew.bestEffort(async () => {
        crew.budget.signal.throwIfAborted();
        if (hasCode) copies ??= crew.budget.within(twinContext(crew, annex));
        const context = { ...((hasCode && (await copies)) || crew.context), signal: crew.budget.signal };
        return prove({ context, hasCode, docket, change }, inquiry, take, `investigation-${index + 1}`);
      });
      proofs.set(take, proof ?? { ...accountOf(take), ...open("The steps could not be replayed.") });
    }
  });

  return inquiries.map(({ suspicion: { what, location }, takes }) => {
    const own = takes.flatMap((take) => proofs.get(take) ?? []);
    const untried = { ...open("No step was recorded."), steps: [], evidence: [] };
    return {
      suspicion: what,
      location,
      ...(own.findLast(({ outcome }) => outcome === "found") ?? own.at(-1) ?? untried),
    };
  });
}
