import type { MailStep } from "../../crds/step.ts";
import { mentions } from "../../lib/text.ts";
import type { Performed } from "../session/observation.ts";
import { excerpt, show, type Unmet } from "./unmet.ts";

export function ofMail(
  step: MailStep,
  { message, link, others = [] }: NonNullable<Performed["mail"]>,
): Unmet | undefined {
  if (!message) {
    const sent = others.map(({ to, subject }) => `${show(subject)} to ${show(to.join(", "))}`).join("; ");
    return {
      part: "mail",
      expected: `A mail${step.subject ? ` about ${show(step.subject)}` : ""} is sent to ${step.mail}`,
      actual: sent ? `The only unread mail is ${sent}` : "No mail was sent",
    };
  }
  const { text, noText } = step.expect ?? {};
  const actual = `Its text is ${excerpt(message.text)}`;
  if (text !== undefined && !mentions(message.text, text))
    return { part: "text", expected: `The mail says ${show(text)}`, actual };
  if (noText !== undefined && mentions(message.text, noText))
    return { part: "noText", expected: `The mail does not say ${show(noText)}`, actual };
  if (!step.follow || link) return undefined;
  const links = message.links.map(({ url }) => url).join(" ");
  const expected = `The mail has a link${step.follow === true ? "" : ` ${show(step.follow)}`}`;
  return { part: "follow", expected, actual: links ? `Its links are ${show(links)}` : "It has none" };
}
