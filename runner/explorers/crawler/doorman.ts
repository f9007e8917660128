import type { SideRole } from "../../../crds/report.ts";
import type { Step } from "../../../crds/step.ts";
import { type Credentials, knownCredentials } from "../credentials.ts";
import { logInAs } from "../declared-login.ts";
import type { Ground, Suspicion, Tour } from "../explorer.ts";
import { newPassword } from "../values.ts";
import { type AccountForm, accountFormsOn, asksForPin, stepsToFill } from "./account-forms.ts";
import { documentOf, hasSaved, writesOf } from "./requests.ts";
import { asksForPassword, type Screen, wayOutOf } from "./screen.ts";
import { isLetIn, lostLogin, needlessPassword } from "./suspicions/logins.ts";
import type { Stride, Walk } from "./walk.ts";

/** A form that asks for a password. */
interface Door {
  kind: AccountForm["kind"];
  trail: Step[];
  route: string;
  isTried: boolean;
}

const wrongPassword = `Not-${newPassword}`;

/** Gets the tour's users in: as the config says, with an account that the project gives away, or with a new one. */
export class Doorman {
  readonly #tour: Tour;
  readonly #ground: Ground;
  readonly #walk: Walk;
  readonly #doors = new Map<string, Door>();
  readonly #newUser: string;
  /** What a wrong password leads to. It may be a page that does not ask again. */
  #refusal: Screen | undefined;
  #declared: [string, Step[]][];

  constructor(tour: Tour, ground: Ground, walk: Walk) {
    this.#tour = tour;
    this.#ground = ground;
    this.#walk = walk;
    this.#newUser = ground.random.word();
    this.#declared = Object.entries(ground.users);
  }

  /** Says whether the screen is where one logs in or signs up. A user who is in meets other forms with passwords. */
  notice(screen: Screen): boolean {
    for (const { kind } of screen.isShared && !this.#tour.isLoggedIn ? accountFormsOn(screen) : []) {
      const key = `${kind} ${screen.route}`;
      if (!this.#doors.has(key))
        this.#doors.set(key, { kind, trail: screen.trail, route: screen.route, isTried: false });
    }
    return this.isDoor(screen.route) && asksForPassword(screen.head);
  }

  isDoor(route: string): boolean {
    return [...this.#doors.values()].some((door) => door.route === route);
  }

  get hasWayToTry(): boolean {
    return !this.#tour.isLoggedIn && (this.#declared.length > 0 || this.#untried.length > 0);
  }

  /** Says whether the users are in. */
  async logIn(): Promise<boolean> {
    const isIn = (await this.#asDeclared()) || (await this.#throughDoors());
    if (isIn) this.#tour.keepAsLogin();
    return isIn;
  }

  reportWall(): void {
    const [door] = this.#doors.values();
    if (!door || this.#tour.isLoggedIn) return;
    this.#tour.missed(
      "login-wall",
      door.route,
      "it asks for a password, and none that was tried got in; add a login under users:",
    );
  }

  get #untried(): Door[] {
    return [...this.#doors.values()].filter(({ isTried }) => !isTried).sort((a, b) => a.kind.localeCompare(b.kind));
  }

  async #asDeclared(): Promise<boolean> {
    for (let user = this.#declared.shift(); user; user = this.#declared.shift()) {
      this.#walk.screen = undefined;
      if (await logInAs(this.#tour, ...user)) return true;
    }
    return false;
  }

  async #throughDoors(): Promise<boolean> {
    for (const door of this.#untried) {
      door.isTried = true;
      if (await (door.kind === "login" ? this.#withKnownAccounts(door) : this.#signUp(door))) return true;
    }
    return false;
  }

  async #withKnownAccounts(door: Door): Promise<boolean> {
    const accounts = await knownCredentials(this.#ground);
    const impostor = { user: accounts[0]?.user ?? this.#newUser, password: wrongPassword };
    await this.#walk.begin(`give a wrong password at ${door.route}`, door.trail);
    const refusal = await this.#send("login", impostor);
    if (refusal) {
      this.#suspect(needlessPassword(refusal, this.#tour.steps));
      const [head, base] = [refusal.after.head, refusal.after.base].map(wayOutOf);
      // A demo takes any password.
      if (head && base) return true;
      if (head || base) this.#tour.restart();
      else this.#refusal = refusal.after;
    }
    for (const account of accounts) {
      if (!this.#tour.hasTimeLeft()) break;
      await this.#walk.begin(`log in at ${door.route}`, door.trail);
      if (this.#judge(await this.#send("login", account), "Logging in")) return true;
    }
    return false;
  }

  async #signUp(door: Door): Promise<boolean> {
    const account = { user: this.#newUser, password: newPassword };
    await this.#walk.begin(`sign up at ${door.route}`, door.trail);
    const signedUp = await this.#send("sign-up", account);
    if (!signedUp) return false;
    // Many apps have a new user log in next, and say so only with a link.
    const login = [...this.#doors.values()].find(({ kind }) => kind === "login");
    const offersLogin = accountFormsOn(signedUp.after).some(({ kind }) => kind === "login");
    if (wayOutOf(signedUp.after.head) || !(offersLogin || login)) return this.#judge(signedUp, "Signing up");
    if (!offersLogin && login) await this.#walk.take(login.trail);
    const loggedIn = await this.#send("login", account);
    return loggedIn
      ? this.#judge(loggedIn, "Logging in as a new user")
      : isLetIn(signedUp, "head") && isLetIn(signedUp, "base");
  }

  async #send(kind: Door["kind"], { user = this.#newUser, password }: Credentials): Promise<Stride | undefined> {
    const form = this.#walk.screen && accountFormsOn(this.#walk.screen).find((one) => one.kind === kind);
    const sent = form && (await this.#submit(form, stepsToFill(form, { user, password }, this.#ground.random)));
    const lingers = (side: SideRole) =>
      sent && asksForPassword(sent.after[side]) && hasSaved(sent.last[side]) && !documentOf(sent.last[side]);
    if (!sent || password === wrongPassword || !(lingers("head") || lingers("base"))) return sent;
    // A page may say "Welcome" for a moment before it moves on. Any address has a slash, so that step only looks.
    const later = await this.#walk.take([{ wait: "2s" }, { expect: { url: "/" } }]);
    return later && { ...sent, after: later.after };
  }

  /** A PIN may send itself with its last digit. */
  async #submit(form: AccountForm, filling: Step[]): Promise<Stride | undefined> {
    if (!asksForPin(form)) return this.#walk.take([...filling, form.send]);
    const filled = await this.#walk.take(filling);
    if (!filled || writesOf(filled.last.head).length > 0 || !asksForPassword(filled.after.head)) return filled;
    return this.#walk.take([form.send]);
  }

  /** A login on one side alone would make all that follows unlike, so it is undone. */
  #judge(stride: Stride | undefined, doing: string): boolean {
    if (!stride) return false;
    const isIn = (side: SideRole) => isLetIn(stride, side) && stride.after[side].text !== this.#refusal?.[side].text;
    const [head, base] = [isIn("head"), isIn("base")];
    if (base && !head) this.#suspect(lostLogin(stride, doing, this.#tour.steps, this.#ground.change));
    if (head !== base) this.#tour.restart();
    return head && base;
  }

  #suspect(suspicion: Suspicion | undefined): void {
    if (suspicion) this.#tour.suspect(suspicion);
  }
}
