import type { Memory } from "../../crds/memory.ts";
import type { PullRequestRun } from "../../crds/pull-request-run.ts";
import type { Known } from "../../report/markdown/history.ts";
import type { Comment } from "../github/comments.ts";
import type { Pull } from "../github/pulls.ts";
import type { Subject } from "../memory/feedback/subject.ts";
import type { WatchRecord } from "../store/pull-records.ts";

/** All that a command is decided on. */
export interface Situation {
  comment: Comment;
  pull: Pull;
  record: WatchRecord;
  run: PullRequestRun | undefined;
  findings: Known[];
  subjects?: Subject[];
  /** Absent when it cannot be read. */
  memory?: Memory;
  now: number;
}

/** Changes to the record, a change to memory, and Markdown to answer with in place of a 👍. */
export type Effects = Partial<WatchRecord> & { teach?(memory: Memory): Memory; reply?: string };

/** A string is Markdown that says why nothing is done. */
export type Answer = Effects | string;
export type Command = (words: string[], situation: Situation) => Answer;
