import { Attempt } from "./attempt.ts";
import { endingAt, endings } from "./endings.ts";
import { examine } from "./examine.ts";
import { handOver } from "./hand-over.ts";
import { keep } from "./keep.ts";
import type { Standing } from "./ledger.ts";
import { askCluster } from "./pull/cluster.ts";
import type { Ending, Round } from "./result.ts";
import { evasionsIn, isKnownBroken, type LocalRun, runHere } from "./run-here.ts";
import type { Session } from "./session.ts";
import { roundLines, standingLine } from "./words.ts";

const maxReasons = 10;

/**
 * Runs, hands the findings to the command, and checks its fix, round after round. The public fields keep its progress
 * even if `run` throws.
 */
export class Loop {
  readonly rounds: Round[] = [];
  readonly savedWork: string[] = [];
  standing: Standing | undefined;
  pushed: string | undefined;
  readonly #session: Session;
  /** The files that have been run. */
  readonly #trees = new Set<string>();
  /** The commit of the user's own files, so that a round may correct a test that an earlier one added. */
  #reference = "";

  constructor(session: Session) {
    this.#session = session;
  }

  async run(): Promise<Ending> {
    const { options, say } = this.#session;
    await this.#judge(await runHere(this.#session, 0), 0);
    for (let number = 1; ; number += 1) {
      const standing = this.standing as Standing;
      const reached = endingAt(standing, this.rounds.length);
      if (reached) return reached;
      if (number > options.rounds) return endings.outOfRounds(options.rounds);
      say(`Round ${number} of ${options.rounds}: your command has the findings.`);
      const ending = await this.#play(number, standing);
      if (ending) return ending;
    }
  }

  async #play(number: number, standing: Standing): Promise<Ending | undefined> {
    const session = this.#session;
    const attempt = await Attempt.begin(session, number);
    const { tree, commit } = attempt.checkpoint.before;
    // The first round, or the user has edited files since the last.
    if (!this.#trees.has(tree)) this.#reference = commit;
    this.#trees.add(tree);
    const saved = await attempt.saveUsersWork();
    if (saved) this.savedWork.push(saved);
    const previous = this.rounds.at(-1);
    const round: Round = { number, outcome: "interrupted", files: [], reasons: [], replays: [] };
    this.rounds.push(round);
    try {
      round.command = await handOver(session, standing, number, previous);
      return await this.#settle(attempt, round, standing, previous);
    } catch (error) {
      if (round.outcome === "interrupted") round.kept = await attempt.takeBack();
      throw error;
    }
  }

  async #settle(attempt: Attempt, round: Round, standing: Standing, previous?: Round): Promise<Ending | undefined> {
    const session = this.#session;
    const tell = () => session.say(roundLines(round).join("\n"));
    const refuse = async (reasons: string[], { canBeUndone = true } = {}): Promise<Ending | undefined> => {
      const kept = await attempt.takeBack();
      Object.assign(round, { outcome: "refused", reasons: reasons.slice(0, maxReasons), kept, commit: undefined });
      tell();
      const isOver = !canBeUndone || previous?.outcome === "refused" || round.number === session.options.rounds;
      return isOver ? endings.refused(round) : undefined;
    };

    const { ofHistory, lasting, ...work } = await attempt.collect();
    round.files = work.paths;
    if (ofHistory.length > 0) return refuse(ofHistory);
    if (lasting.length > 0) return refuse(lasting, { canBeUndone: false });
    if (work.paths.length === 0 && !(await attempt.config?.isChanged())) {
      round.outcome = "unchanged";
      return endings.unchanged(round, previous);
    }
    if (work.paths.length > 0 && this.#trees.has(work.after.tree)) {
      Object.assign(round, { kept: await attempt.takeBack(), outcome: "repeated" });
      return endings.repeated(round);
    }

    const { reasons, replays } = await examine(session, { attempt, work, standing, reference: this.#reference });
    if (reasons.length > 0) return refuse(reasons);
    const wasOpen = (id: string) => standing.unresolved.some((issue) => issue.id === id);
    round.replays = [...replays]
      .map(([{ finding }, { result }]) => ({ id: finding.id, title: finding.title, result }))
      .filter(({ id, result }) => wasOpen(id) || result !== "passed");
    const { isRejected, ...kept } = await keep(attempt, work, round);
    Object.assign(round, kept);
    if (isRejected || (session.pull && !round.commit)) return endings.uncommitted(round);
    tell();

    const run = await runHere(session, round.number);
    const evasions = run ? evasionsIn(run, session) : [];
    if (evasions.length > 0) return refuse(evasions, { canBeUndone: false });
    for (const each of session.ledger.cases) each.replay = replays.get(each);
    this.#trees.add(work.after.tree);
    round.score = (await this.#judge(run, round.number)).report.score;
    return undefined;
  }

  async #judge(run: LocalRun | undefined, number: number): Promise<Standing> {
    const session = this.#session;
    const { ledger, pull } = session;
    const here = run && (await ledger.enter("here", run.report, run.out));
    if (here) this.#adopt(here);
    if (!pull || (here && isKnownBroken(here))) return this.standing as Standing;
    this.pushed = await pull.push();
    return this.#adopt(await askCluster(session, { pull, sha: this.pushed, number, here }));
  }

  #adopt(standing: Standing): Standing {
    this.standing = standing;
    this.#session.say(standingLine(standing));
    return standing;
  }
}
