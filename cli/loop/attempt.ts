import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { RunError } from "../../crds/verdict.ts";
import { gitBytes } from "../../runner/project/git.ts";
import { lastingChanges, movedHistory } from "./cheats/git-state.ts";
import { type HeldConfig, holdConfig } from "./cheats/named-config.ts";
import { type Checkpoint, takeCheckpoint } from "./git/checkpoint.ts";
import { type Committed, commitRound, type Work } from "./git/commit.ts";
import { type Place, pathsOf } from "./git/repository.ts";
import type { Round } from "./result.ts";
import type { Session } from "./session.ts";

/** Looks after the checkout for one round: from before the command runs until its work is committed or taken back. */
export class Attempt {
  readonly checkpoint: Checkpoint;
  readonly config: HeldConfig | undefined;
  readonly #session: Session;
  readonly #number: number;
  #work: Work | undefined;
  /** Where we left the checkout. Absent while the command has it. */
  #place: Place | undefined;

  private constructor(session: Session, number: number, checkpoint: Checkpoint, config: HeldConfig | undefined) {
    this.#session = session;
    this.#number = number;
    this.checkpoint = checkpoint;
    this.config = config;
  }

  static async begin(session: Session, number: number): Promise<Attempt> {
    const { config } = session.options;
    return new Attempt(session, number, await takeCheckpoint(session), config ? await holdConfig(config) : undefined);
  }

  /** Gives the ref that now holds the user's uncommitted work, if there is any. */
  async saveUsersWork(): Promise<string | undefined> {
    const { dirty, before } = this.checkpoint;
    return dirty.size > 0 ? this.#save(`before-${this.#number}`, before.commit) : undefined;
  }

  /** Reads the command's work, and turns any commits of its own into uncommitted edits until they have been checked. */
  async collect(): Promise<Work & { ofHistory: string[]; lasting: string[] }> {
    const { repository } = this.#session;
    const work = await this.#read();
    const ofHistory = await movedHistory(repository, work);
    await this.checkpoint.rewind();
    this.#place = this.checkpoint.before;
    return { ...work, ofHistory, lasting: await lastingChanges(repository, work) };
  }

  async commit(message: string): Promise<Committed> {
    const { repository, signal } = this.#session;
    await this.#assertUndisturbed();
    try {
      return await commitRound(repository, await this.#read(), message, signal);
    } finally {
      this.#place = await repository.place();
    }
  }

  /** Saves the round's work, and then puts back the files that it changed. Edits to other files stay. */
  async takeBack(): Promise<Round["kept"]> {
    const { repository, folder } = this.#session;
    await this.#assertUndisturbed();
    const { after, paths } = await this.#read();
    const { before } = this.checkpoint;
    const part = await folder.part("round", this.#number);
    const now = await this.checkpoint.snapshot();
    const isEmpty = paths.length === 0 && after.head === before.head;
    // The user may have edited the same files since, so both versions are kept.
    const commit =
      now.tree === after.tree ? after.commit : await repository.record(now.tree, [after.commit], "Later edits");
    const ref = isEmpty ? undefined : await this.#save(`round-${this.#number}`, commit);
    const patch = join(part, "taken-back.patch");
    if (ref)
      await writeFile(
        patch,
        await gitBytes(["diff-tree", "-p", "--binary", before.tree, after.tree], { cwd: repository.top }),
      );
    await this.checkpoint.rewind();
    this.#place = before;
    await this.config?.putBack(join(part, "taken-back-config.yaml"));
    await this.checkpoint.restore(await this.checkpoint.snapshot(), paths);
    return ref ? { ref, patch } : undefined;
  }

  async #read(): Promise<Work> {
    const { checkpoint } = this;
    if (this.#work) return this.#work;
    const after = await checkpoint.snapshot();
    const paths = pathsOf(await this.#session.repository.changes(checkpoint.before.tree, after.tree));
    this.#work = { checkpoint, after, paths };
    return this.#work;
  }

  async #save(name: string, commit: string): Promise<string> {
    const ref = `${this.#session.refs}/${name}`;
    await this.#session.repository.git(["update-ref", ref, commit]);
    return ref;
  }

  /** Once the command has ended, a commit or a switch can only be the user's. */
  async #assertUndisturbed(): Promise<void> {
    const { repository } = this.#session;
    const now = await repository.place();
    if (!this.#place || (now.branch === this.#place.branch && now.head === this.#place.head && !repository.operation()))
      return;
    throw new RunError(
      "Interrupted",
      `The checkout was moved while round ${this.#number} was checked, so it is left as it is.`,
    );
  }
}
