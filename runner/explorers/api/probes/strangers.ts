import { type Call, withHeaders } from "../call.ts";
import type { Kit } from "../kit.ts";
import { labelOf, type Route } from "../route.ts";
import { suspectOpenDoor } from "../suspicions/access.ts";

/** Sends a valid request as a stranger would: with no login, with a token that the app never gave, and as another user. */
export async function tryAsStranger(kit: Kit, route: Route): Promise<void> {
  const { prober, records, doorman } = kit;
  const login = doorman.loginAt(route);
  if (login) return tryWrongPassword(kit, login);
  const hasAuth = prober.tour.isLoggedIn || Object.keys(prober.auth).length > 0;
  if (!hasAuth && !prober.of(route).needsLogin) return;

  const call: Call = { ...(await records.validCall(route)), anonymous: true };
  const outcome = await prober.try(call, `send ${labelOf(route)} without a login`);
  suspectOpenDoor(prober, outcome, "a request with no login");
  prober.of(route).needsLogin ||= outcome.base?.isDenied ?? false;
  if (!outcome.base?.isDenied || outcome.head?.isAccepted) return;

  const usual = Object.keys(prober.auth).length > 0 ? prober.auth : { authorization: "Bearer token" };
  const withToken = (token: string) =>
    withHeaders(
      call,
      Object.fromEntries(
        Object.entries(usual).map(([name, value]) => [name, value.replace(/\S+$/, () => token).trim()]),
      ),
    );
  for (const token of prober.isTouched(route) ? ["wrong", "a.b.c", ""] : ["wrong"]) {
    const refused = await prober.try(withToken(token), `send ${labelOf(route)} with a wrong token`);
    suspectOpenDoor(prober, refused, "a request with a wrong token");
  }

  const otherToken =
    route.path.includes("{") && prober.of(route).accepted?.base?.isAccepted && (await doorman.otherToken());
  if (!otherToken) return;
  const { base, ...intrusion } = await prober.try(withToken(otherToken), `send ${labelOf(route)} as another user`);
  // Many apps say of another's record that it does not exist.
  const isKeptOut = base?.status === 403 || base?.status === 404;
  if (isKeptOut) suspectOpenDoor(prober, { ...intrusion, base: { ...base, isDenied: true } }, "another user's record");
}

async function tryWrongPassword({ prober }: Kit, login: Call): Promise<void> {
  const body = JSON.parse(JSON.stringify(login.body), (key, value) =>
    /pass/i.test(key) ? "Not-the-password-1" : value,
  );
  const outcome = await prober.try({ ...login, body, anonymous: true }, "log in with a wrong password");
  suspectOpenDoor(prober, outcome, "a wrong password");
}
