import { savedBy } from "../../../crds/variables.ts";
import { knownCredentials } from "../credentials.ts";
import { accountCall, newAccount, submitAccount } from "./accounts.ts";
import { bareCall, type Call, variable } from "./call.ts";
import { leavesOf } from "./json.ts";
import { isLogin, isSignUp, opensSession } from "./manners.ts";
import type { Outcome } from "./outcome.ts";
import type { Prober } from "./prober.ts";
import { labelOf, type Route } from "./route.ts";
import { suspectRefusal } from "./suspicions/refusal.ts";
import { headersFor, standingAuth, tokenKey } from "./tokens.ts";

const csrfKey = /[cx]srf/i;

/** Finds a way past a route that turns strangers away, and keeps it for all later calls. */
export class Doorman {
  readonly #prober: Prober;
  readonly #routes: Route[];
  #hasTried = false;
  #login: Call | undefined;
  /** How the user signed up and where the token was, if the app gave one. */
  #joining: { routes: Route[]; source: string } | undefined;
  #hasOtherUser = false;

  constructor(prober: Prober, routes: Route[]) {
    this.#prober = prober;
    this.#routes = routes;
  }

  /** The request that logged in, if it went to `route`. Sent again, it leaves the user as they are. */
  loginAt(route: Route): Call | undefined {
    return this.#login?.route === route ? { ...this.#login, anonymous: opensSession(route) } : undefined;
  }

  /** Whether `denied` is worth sending again. */
  async getPast(denied: Call): Promise<boolean> {
    if (this.#hasTried) return false;
    this.#hasTried = true;
    await this.#fetchCsrfToken();
    if (await this.#logIn(denied)) return true;
    if (isLogin(denied.route)) return false;
    if ((await this.#useKey(denied)) || (await this.#asDeclared(denied))) return true;
    this.#prober.tour.missed(
      "login-wall",
      labelOf(denied.route),
      "It needs a login, and no account, sign-up or key was found that it accepts.",
    );
    return false;
  }

  /** A second user's token. A session has one jar of cookies, so there is none where a login is a cookie. */
  async otherToken(): Promise<string | undefined> {
    if (!this.#joining) return undefined;
    if (!this.#hasOtherUser) {
      const { routes, source } = this.#joining;
      const account = newAccount(this.#prober.ground.random);
      this.#prober.begin("sign up another user");
      for (const route of routes) {
        const save = route === routes.at(-1) ? { otherToken: source } : undefined;
        await this.#prober.send({ ...accountCall(route, account, this.#prober.ground.random), anonymous: true, save });
      }
      this.#hasOtherUser = true;
    }
    return variable("otherToken");
  }

  async #useKey(denied: Call): Promise<boolean> {
    const ways = await standingAuth(this.#routes, this.#prober.ground);
    this.#prober.begin("try the app's own keys");
    return this.#adopt([...ways, {}], denied);
  }

  /** As one of the config's users. Their steps leave a cookie, or save a token. */
  async #asDeclared(denied: Call): Promise<boolean> {
    const prober = this.#prober;
    const before = prober.auth;
    for (const [name, steps] of Object.entries(prober.ground.users)) {
      if (!(await prober.logInAs(name, steps))) continue;
      const tokens = steps.flatMap(savedBy).filter((saved) => tokenKey.test(saved));
      if (await this.#adopt([...tokens.flatMap((token) => headersFor(variable(token), this.#routes)), {}], denied)) {
        prober.tour.keepAsLogin();
        return true;
      }
      prober.auth = before;
    }
    return false;
  }

  async #logIn(denied: Call): Promise<boolean> {
    const { ground } = this.#prober;
    const [logins, signUps] = [this.#routes.filter(isLogin).slice(0, 3), this.#routes.filter(isSignUp).slice(0, 3)];
    for (const account of logins.length > 0 ? await knownCredentials(ground) : []) {
      for (const route of logins) {
        const trial = await submitAccount(this.#prober, route, () => account);
        if (trial && (await this.#keep([trial.call], trial, denied))) return true;
      }
    }
    for (const signUp of signUps) {
      const joined = await submitAccount(this.#prober, signUp, () => newAccount(ground.random));
      if (!joined) continue;
      for (const route of [...logins, undefined]) {
        const trial = route ? await submitAccount(this.#prober, route, () => joined.account) : joined;
        // The account of the trial is taken, and the episode that is kept must make its own.
        const own = newAccount(ground.random);
        const calls = [signUp, ...(route ? [route] : [])].map((one) => accountCall(one, own, ground.random));
        if (trial && (await this.#keep(calls, trial, denied))) return true;
      }
    }
    return false;
  }

  /** Does `calls` as one episode that saves what `trial` has shown the reply to hold, and keeps it if it lets us in. */
  async #keep(calls: Call[], trial: Outcome, denied: Call): Promise<boolean> {
    const prober = this.#prober;
    const reply = trial.head && trial.head.status < 400 ? trial.head : trial.base;
    const sourceOf = (key: RegExp) =>
      leavesOf(reply?.json).find((leaf) => key.test(leaf.key) && typeof leaf.value === "string")?.source;
    const [token, csrf] = [sourceOf(tokenKey), sourceOf(csrfKey)];
    const save = { ...(token && { token }), ...(csrf && { csrf }) };
    const before = prober.auth;
    prober.begin("log in through the API");
    for (const call of calls) {
      const outcome = await prober.send(call === calls.at(-1) && (token || csrf) ? { ...call, save } : call);
      suspectRefusal(prober, outcome);
      if (!outcome.head?.isAccepted && outcome.base?.isAccepted) return false;
    }
    if (csrf) prober.auth = { ...before, "x-csrf-token": variable("csrf") };
    const ways = token ? headersFor(variable("token"), this.#routes) : [];
    const isIn = await this.#adopt([...ways, {}], isLogin(denied.route) ? trial.call : denied);
    if (!isIn) {
      prober.auth = before;
      return false;
    }
    prober.tour.keepAsLogin();
    this.#login = calls.at(-1);
    const routes = calls.map(({ route }) => route);
    if (token && routes.some(isSignUp)) this.#joining = { routes, source: token };
    return true;
  }

  /** The sides may take a token in different headers, so a way that suits one is kept while the search goes on. */
  async #adopt(ways: Call["headers"][], denied: Call): Promise<boolean> {
    const prober = this.#prober;
    let best = { auth: prober.auth, sidesIn: 0 };
    for (const way of ways) {
      prober.auth = { ...way, ...best.auth };
      const { head, base } = await prober.send(denied);
      const sidesIn = [head, base].filter((answer) => answer && !answer.isDenied).length;
      if (sidesIn > best.sidesIn) best = { auth: prober.auth, sidesIn };
      if (sidesIn === 2) break;
    }
    prober.auth = best.auth;
    return best.sidesIn > 0;
  }

  async #fetchCsrfToken(): Promise<void> {
    const route = this.#routes.find(({ method, path }) => method === "GET" && csrfKey.test(path));
    const shown = route && (await this.#prober.try(bareCall(route)));
    const source = leavesOf(shown?.head?.json).find(({ key }) => /[cx]srf|token/i.test(key))?.source;
    if (!route || !source) return;
    await this.#prober.try({ ...bareCall(route), save: { csrf: source } }, "fetch a CSRF token");
    this.#prober.tour.keepAsLogin();
    this.#prober.auth = { ...this.#prober.auth, "x-csrf-token": variable("csrf") };
  }
}
