import { type Credentials, knownCredentials } from "../credentials.ts";
import { newPassword } from "../values.ts";
import type { Answer } from "./answer.ts";
import { bareCall, type Call, variable } from "./call.ts";
import { leavesOf } from "./json.ts";
import { learnFrom } from "./learning.ts";
import { isLogin, isSignUp, opensSession } from "./manners.ts";
import type { Outcome, Prober } from "./prober.ts";
import { fieldsOf, labelOf, type Route } from "./route.ts";
import { sampleFields } from "./samples.ts";
import { suspectRefusal } from "./suspicions/refusal.ts";
import { headersFor, standingAuth } from "./tokens.ts";

const userField = /^(user(_?name)?|login|e-?mail|identifier|handle)$/i;
const tokenKey = /^((access|auth|id|session|api)?_?token|jwt|access|(api_?)?key|session(_?id)?)$/i;
const csrfKey = /[cx]srf/i;
const maxLessons = 3;

/** Finds a way past a route that turns strangers away, and keeps it for all later calls. */
export class Doorman {
  readonly #prober: Prober;
  readonly #routes: Route[];
  #hasTried = false;
  #login: Call | undefined;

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
    if (await this.#useKey(denied)) return true;
    this.#prober.tour.missed(
      "login-wall",
      labelOf(denied.route),
      "It needs a login, and no account, sign-up or key was found that it accepts.",
    );
    return false;
  }

  async #useKey(denied: Call): Promise<boolean> {
    const ways = await standingAuth(this.#routes, this.#prober.ground);
    this.#prober.begin("try the app's own keys");
    return this.#adopt([...ways, {}], denied);
  }

  async #logIn(denied: Call): Promise<boolean> {
    const { ground } = this.#prober;
    const [logins, signUps] = [this.#routes.filter(isLogin).slice(0, 3), this.#routes.filter(isSignUp).slice(0, 3)];
    for (const account of logins.length > 0 ? await knownCredentials(ground) : []) {
      for (const route of logins) {
        const trial = await this.#submit(route, () => account);
        if (trial && (await this.#keep([trial.call], trial, denied))) return true;
      }
    }
    for (const signUp of signUps) {
      const newAccount = () => ({ user: ground.random.word(), password: newPassword });
      let account = newAccount();
      const joined = await this.#submit(signUp, () => (account = newAccount()));
      if (!joined) continue;
      for (const route of [...logins, undefined]) {
        const trial = route ? await this.#submit(route, () => account) : joined;
        // The account of the trial is taken, and the episode that is kept must make its own.
        const own = newAccount();
        const calls = [signUp, ...(route ? [route] : [])].map((one) => this.#callWith(one, own));
        if (trial && (await this.#keep(calls, trial, denied))) return true;
      }
    }
    return false;
  }

  async #submit(route: Route, account: () => Credentials): Promise<Outcome | undefined> {
    if (Object.keys(fieldsOf(route)).length === 0)
      route.body = { properties: { username: {}, email: {}, password: {} } };
    for (let lesson = 0; lesson <= maxLessons; lesson += 1) {
      const outcome = await this.#prober.try(this.#callWith(route, account()), `try an account at ${route.path}`);
      const { head, base } = outcome;
      const welcomed = (answer?: Answer) => answer !== undefined && answer.status < 400;
      if (welcomed(head) || welcomed(base)) return outcome;
      if (!head || head.isDenied || !learnFrom(head, route)) break;
    }
    return undefined;
  }

  #callWith(route: Route, { user = "admin", password }: Credentials): Call {
    const fill = (fields: object): object =>
      Object.fromEntries(
        Object.entries(fields).map(([name, value]) => {
          if (/pass|pwd/i.test(name)) return [name, password];
          if (/mail/i.test(name)) return [name, user.includes("@") ? user : `${user}@example.com`];
          if (userField.test(name) || name === "name") return [name, user];
          return [name, value?.constructor === Object ? fill(value) : value];
        }),
      );
    return {
      ...bareCall(route),
      body: fill(sampleFields(fieldsOf(route), this.#prober.ground.random)),
      isForm: route.isForm,
    };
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
