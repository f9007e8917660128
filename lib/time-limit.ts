import { createContext, Script } from "node:vm";

const script = new Script("work()");
const context = createContext({});

/**
 * Runs work that a branch could make endless, such as its own regular expression, and throws when the time is up.
 * Only a script's timeout can interrupt code that never yields.
 */
export function withinMs<T>(timeout: number, work: () => T): T {
  context.work = work;
  try {
    return script.runInContext(context, { timeout });
  } finally {
    context.work = undefined;
  }
}
