import { setTimeout as sleep } from "node:timers/promises";
import type { MailStep } from "../../crds/step.ts";
import { mentions } from "../../lib/text.ts";
import type { Mail } from "../gateway/protocol.ts";
import type { Side } from "../side/side.ts";
import type { Performed } from "./observation.ts";

const pollMs = 50;
const keptMails = 200;

/** The mail that a side has sent since its reset, and that no step has opened. */
export class Inbox {
  readonly #side: Side;
  #unread: Mail[] = [];

  constructor(side: Side) {
    this.#side = side;
  }

  /** Waits for a message that the step names, and opens the newest. */
  async open(step: MailStep, deadlineMs: number): Promise<NonNullable<Performed["mail"]>> {
    const isWanted = ({ to, subject }: Mail) =>
      to.some((address) => address.toLowerCase() === step.mail.toLowerCase()) && mentions(subject, step.subject ?? "");
    const deadline = Date.now() + deadlineMs;
    for (;;) {
      this.#unread = [...this.#unread, ...(await this.#side.readMail())].slice(-keptMails);
      const message = this.#unread.findLast(isWanted);
      if (message) {
        this.#unread = this.#unread.filter((other) => other !== message);
        return { message, link: this.#linkIn(message, step.follow) };
      }
      if (Date.now() >= deadline) return { others: this.#unread.slice(-5).map(({ to, subject }) => ({ to, subject })) };
      await sleep(pollMs);
    }
  }

  /** With no words to go by, the first that leads into the app, and not to its front page as a logo does. */
  #linkIn({ links }: Mail, follow: MailStep["follow"]): string | undefined {
    const valid = links.filter(({ url }) => URL.canParse(url));
    if (typeof follow === "string")
      return (valid.find(({ label }) => mentions(label, follow)) ?? valid.find(({ url }) => url.includes(follow)))?.url;
    const own = valid.map(({ url }) => new URL(url)).filter(({ hostname }) => this.#side.isOwnHost(hostname));
    return (own.find(({ href, origin }) => href !== `${origin}/`) ?? own[0])?.href ?? valid[0]?.url;
  }
}
