import type { Login, NotReached } from "../../../crds/report.ts";
import type { Step } from "../../../crds/step.ts";
import { redactionMark } from "../../../lib/redact.ts";
import { oneLine, shorten } from "../../../lib/text.ts";
import { rolesOf } from "../../engine/alone.ts";
import type { RunContext } from "../../engine/context.ts";
import type { Down } from "../../engine/start/startup-trial.ts";
import { usersOn } from "../../project/configs.ts";
import { passOfLogin, stopOf } from "./pass.ts";

const maxTried = 5;

export interface RecalledLogins {
  /** Its configs have the logins that still work as their users. */
  context: RunContext;
  notReached: NotReached[];
}

/** Where the config has no users, the remembered logins stand in. One that fails is dropped, and blames nobody. */
export async function recallLogins(context: RunContext, down: Down): Promise<RecalledLogins> {
  const { memory, configs } = context;
  const hasUsers = Object.keys(usersOn(configs)).length > 0;
  if (!memory?.logins.length || hasUsers || down.head || down.base) return { context, notReached: [] };

  const working: [string, Step[]][] = [];
  const notReached: NotReached[] = [];
  for (const login of memory.logins.toReversed().slice(0, maxTried)) {
    const fault = await faultOf(context, login);
    if (!fault) working.push([login.name, login.steps]);
    else {
      const detail = `the login from ${login.origin.label} no longer works, and was left out: ${fault}`;
      notReached.push({ kind: "login-wall", subject: login.name, detail: shorten(oneLine(detail), 400) });
    }
  }
  const head = { ...configs.head, users: Object.fromEntries(working) };
  return { context: { ...context, configs: { ...configs, head } }, notReached };
}

async function faultOf(context: RunContext, { name, steps }: Login): Promise<string | undefined> {
  if (JSON.stringify(steps).includes(redactionMark)) return "a secret was taken out of its steps";
  context.progress({ state: "doing", message: `Trying the remembered login of ${shorten(oneLine(name), 60)}` });
  for (const role of rolesOf(context.sides)) {
    const stop = stopOf(await passOfLogin(context, role, steps), steps);
    if (stop) return `on ${role}, ${stop}`;
  }
  return undefined;
}
