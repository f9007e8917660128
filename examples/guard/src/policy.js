import { basename } from "node:path";
import { wordsOf } from "./words.js";

const secretVariable = /^[A-Z\d_]*(KEY|SECRET|TOKEN|PASSWORD)[A-Z\d_]*$/;
const secretFile = /^\.env|\.pem$/;
const shells = ["sh", "bash", "dash", "zsh"];

/** Why a command line must not run, if there is a reason. */
export function objectionTo(line, alsoProtected = []) {
  const [program = "", ...args] = wordsOf(line);
  const name = basename(program);
  if (shells.includes(name)) return `${name} could run anything`;
  if (name === "env" || (name === "printenv" && args.length === 0)) return `${name} shows every variable`;
  for (const word of args) {
    if (alsoProtected.includes(word)) return `${word} is protected`;
    if (secretVariable.test(word)) return `${word} is a protected variable`;
    if (secretFile.test(basename(word))) return `${word} is a protected file`;
  }
  return undefined;
}
