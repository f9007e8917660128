import { isMap } from "../../../crds/lenient-read.ts";
import type { Credentials } from "../credentials.ts";
import { emailOf } from "../credentials.ts";
import type { Random } from "../random.ts";
import { newPassword } from "../values.ts";
import { bareCall, type Call } from "./call.ts";
import { learnFrom } from "./learning.ts";
import type { Outcome } from "./outcome.ts";
import type { Prober } from "./prober.ts";
import { fieldsOf, type Route } from "./route.ts";
import { sampleFields } from "./samples.ts";

const userField = /^(user(_?name)?|name|login|identifier|handle)$/i;
const maxLessons = 3;

export const newAccount = (random: Random): Credentials => ({ user: `user${random.word()}`, password: newPassword });

/** A call to a route that signs up or logs in, with the account in whichever fields it has. */
export function accountCall(route: Route, { user = "admin", password }: Credentials, random: Random): Call {
  const filled = (name: string, value: unknown): unknown => {
    if (isMap(value)) return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, filled(key, inner)]));
    if (/pass|pwd/i.test(name)) return password;
    if (/mail/i.test(name)) return emailOf(user);
    return userField.test(name) ? user : value;
  };
  return { ...bareCall(route), body: filled("", sampleFields(fieldsOf(route), random)), isForm: route.isForm };
}

/** Sends accounts to a route, and learns its fields from its refusals, until a side takes one. */
export async function submitAccount(
  prober: Prober,
  route: Route,
  nextAccount: () => Credentials,
): Promise<(Outcome & { account: Credentials }) | undefined> {
  if (Object.keys(fieldsOf(route)).length === 0) route.body = { properties: { username: {}, email: {}, password: {} } };
  for (let lesson = 0; lesson <= maxLessons; lesson += 1) {
    const account = nextAccount();
    const outcome = await prober.try(
      accountCall(route, account, prober.ground.random),
      `try an account at ${route.path}`,
    );
    const { head, base } = outcome;
    // A sign-up may well end at the login page.
    if ([head, base].some((answer) => answer && answer.status < 400)) return { ...outcome, account };
    if (!head || head.isDenied || !learnFrom(head, route)) break;
  }
  return undefined;
}
