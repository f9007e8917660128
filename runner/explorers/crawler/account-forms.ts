import type { Step } from "../../../crds/step.ts";
import type { Control } from "../../session/browser/survey/survey.ts";
import type { Credentials } from "../credentials.ts";
import { emailOf } from "../credentials.ts";
import type { Random } from "../random.ts";
import { newPassword } from "../values.ts";
import { fill } from "./filling.ts";
import { buttonsOf, fieldsOf, isAboutAccount, namesUser } from "./form-moves.ts";
import { targetOf, wordsOf } from "./naming.ts";
import type { Pair } from "./pairing.ts";
import { isDigitBox, pinFor, takesPin } from "./pins.ts";
import type { Screen } from "./screen.ts";

/** A form that asks for a password, with one of the ways to send it. */
export interface AccountForm {
  kind: "login" | "sign-up";
  fields: Pair[];
  send: Step;
}

const logsIn = /(log|sign)[ _-]?in/i;
const signsUp = /sign[ _-]?up|register|create|join|set ?up|get started/i;
/** Buttons that stand in such a form and do not send it. */
const aside = /show|hide|reveal|toggle|forgot|\bwith (google|github|apple|facebook|microsoft)|^$/i;

const isPassword = ({ head }: Pair) => head.type === "password";

export function accountFormsOn(screen: Screen): AccountForm[] {
  const passwords = screen.pairs.filter(isPassword);
  const firsts = passwords.filter((one) => one === passwords.find(({ head }) => head.group === one.head.group));
  return firsts.flatMap((password) => {
    const boxes = passwords.filter(({ head }) => isDigitBox(head));
    const fields = boxes.includes(password) && !password.head.group ? boxes : fieldsOf(password, screen);
    if (!isAboutAccount(fields)) return [];
    const buttons = buttonsOf(password, screen).filter(({ head }) => !aside.test(head.name));
    const submits = buttons.filter(({ head }) => head.type === "submit");
    const senders = submits.length > 0 ? submits : buttons;
    return (senders.length > 0 ? senders : [undefined]).map((button) => {
      const label = button?.head.name ?? "";
      const isRepeated = fields.filter((field) => isPassword(field) && !boxes.includes(field)).length > 1;
      const isNew = isRepeated || (!logsIn.test(label) && signsUp.test(`${label} ${screen.route}`));
      return {
        kind: isNew ? "sign-up" : "login",
        fields,
        send: button ? { click: targetOf(button) } : { press: "Enter" },
      };
    });
  });
}

export const asksForPin = ({ fields }: AccountForm): boolean =>
  fields.some((one) => isPassword(one) && takesPin(one.head));

export function stepsToFill({ kind, fields }: AccountForm, account: Required<Credentials>, random: Random): Step[] {
  const { user, password } = account;
  const isMadeUp = password.endsWith(newPassword);
  const boxes = fields.map(({ head }) => head).filter(isDigitBox);
  const given = (field: Control) => {
    if (field.type === "password") {
      const length = boxes.length || Number(field.limits.minlength) || 4;
      const secret = isMadeUp && takesPin(field) ? pinFor(password, length) : password;
      return isDigitBox(field) ? secret.charAt(boxes.indexOf(field)) : secret;
    }
    const words = wordsOf(field);
    const wantsAddress = field.type === "email" || (isMadeUp && /e-?mail/i.test(words) && !/user ?name/i.test(words));
    if (wantsAddress) return emailOf(user);
    return kind === "login" || namesUser.test(words) ? user : undefined;
  };
  return fill(fields, "plausible", random, given).steps;
}
