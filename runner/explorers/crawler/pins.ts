import { createHash } from "node:crypto";
import type { Control } from "../../session/browser/survey/survey.ts";
import { wordsOf } from "./naming.ts";

const namesPin = /(?<![a-z])(pin|pass ?code)(?![a-z])/i;

export const isDigitBox = ({ kind, limits }: Control): boolean => kind === "text" && limits.maxlength === "1";

export const takesPin = (field: Control): boolean =>
  isDigitBox(field) || namesPin.test(wordsOf(field).replace(/([a-z])([A-Z])/g, "$1 $2"));

/** A PIN is often asked for in plain fields. Not so a puzzle's grid, or the postal PIN among an address's fields. */
export function withPinsAsPasswords(controls: Control[], pageText: string): Control[] {
  const fields = controls.filter(({ kind }) => kind === "text");
  const boxes = fields.filter(isDigitBox).length;
  const isLock = fields.length - boxes <= 2 && (boxes === 0 || (boxes >= 4 && namesPin.test(pageText)));
  if (!isLock) return controls;
  return controls.map((one) => (one.kind === "text" && takesPin(one) ? { ...one, type: "password" } : one));
}

/** Digits that stand for a password which we made up. */
export function pinFor(password: string, length: number): string {
  const bytes = createHash("sha256").update(password).digest();
  return [...bytes.subarray(0, length)].map((byte) => byte % 10).join("");
}
