import { setImmediate as letOthersRun } from "node:timers/promises";
import type { Feedback } from "../../../crds/memory.ts";
import type { Remote } from "../../github/api.ts";
import { conversationOn, type Person, type Remark, thumbsOn } from "../../github/conversation.ts";
import { GitHubRefusal } from "../../github/errors.ts";
import { mayWrite } from "../../github/pulls.ts";
import { entryOf, isSameFeedback, type Lesson } from "./ledger.ts";
import { lessonsInRemark, lessonsInThumb } from "./meaning.ts";
import { type Subject, subjectIn } from "./subject.ts";

/** Decides whose word counts. One serves one reading, for which it remembers who may write. */
export class Reader {
  readonly #remote: Remote;
  readonly #known: Feedback[];
  readonly #writers = new Map<string, boolean>();

  constructor(remote: Remote, known: Feedback[]) {
    this.#remote = remote;
    this.#known = known;
  }

  /** All that maintainers teach on a pull request, as it now stands. */
  async lessonsOn(pull: number): Promise<Lesson[]> {
    const remarks = await conversationOn(this.#remote, pull);
    const heard: { author: Person; lessons: Lesson[] }[] = [];
    const subjects = new Map<number | undefined, Subject>();
    for (const remark of remarks) {
      await letOthersRun();
      const hasFeedback = remark.hasThumbs || remarks.some(({ replyTo }) => replyTo === remark.id);
      const subject = hasFeedback ? await this.#subjectOf(remark) : undefined;
      heard.push({ author: remark.author, lessons: lessonsInRemark(pull, remark, subjects.get(remark.replyTo)) });
      if (!subject) continue;
      subjects.set(remark.id, subject);
      for (const thumb of await thumbsOn(this.#remote, remark))
        heard.push({ author: thumb.author, lessons: lessonsInThumb(pull, thumb, remark, subject) });
    }

    const counted: Lesson[] = [];
    for (const { author, lessons } of heard) {
      for (const lesson of lessons) {
        // What somebody taught as a maintainer stays when they leave.
        const isKnown = this.#known.some((entry) => isSameFeedback(entry, entryOf(pull, lesson)));
        if (isKnown || (await this.#isMaintainer(author))) counted.push(lesson);
      }
    }
    return counted;
  }

  async #isMaintainer({ login, isBot }: Person): Promise<boolean> {
    if (isBot || login === "") return false;
    const isWriter = this.#writers.get(login) ?? (await mayWrite(this.#remote, login));
    this.#writers.set(login, isWriter);
    return isWriter;
  }

  /** An imitation could otherwise turn a thumbs-down on it into the dismissal of something else. */
  async #subjectOf({ body, author }: Remark): Promise<Subject | undefined> {
    const subject = subjectIn(body);
    if (!subject) return undefined;
    const us = await this.#remote.identity().catch((error) => {
      // A workflow's token may not ask who it is.
      if (!(error instanceof GitHubRefusal)) throw error;
    });
    // A token cannot tell which App the team runs Trialrun as.
    const isOurs = author.login === us?.login || (author.isBot && us?.appId === undefined);
    return isOurs || (await this.#isMaintainer(author)) ? subject : undefined;
  }
}
