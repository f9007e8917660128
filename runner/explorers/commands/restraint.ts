import { ownPort } from "./shell.ts";

/** Docs show these to say what a tool refuses, and without isolation a faulty tool would do them to the user's machine. */
const destructive =
  /(^|[\s;|&(`/'"])(rm|rmdir|dd|mkfs[.\w]*|shred|sudo|su|chmod|chown|p?kill(all)?|shutdown|reboot|curl|wget|ssh|scp|nc) |:\(\)/;
const outsideTheProject = /(^|[\s=:'"<>@])(~|\/(?!dev\/(null|stdin|stdout)\b)[\w.*]|\/(\s|$)|\.\.(\/|\s|$))/;
const address = /\b\d{1,3}(\.\d{1,3}){3}\b|\[[\da-f]*:[\da-f:]+\]|\blocalhost\b|\b(?!https?:)[a-z+]{2,20}:\/\//i;
const url = /\bhttps?:\/\/([^\s/'"?#]+)([^\s'"]*)/gi;
const ownHost = /^(localhost|127\.0\.0\.1|0\.0\.0\.0)(:\d+)?$/;
const bareHost = /(?<![\w./-])(?:[a-z\d-]{1,40}\.){1,4}(?:com|org|net|io|dev|internal|local)\b(?![.\w])/gi;
const drastic =
  /^-*(self-?\w+|uninstall|upgrade|p?kill\w*|shutdown|reboot|publish|deploy|global|system|open|browser?)$/;

/** A subcommand or an option whose name says that it acts on the machine, or on the world. */
export const isDrastic = (name: string): boolean => drastic.test(name);

/** An argument from the docs with each host changed to example.com or the app. Nothing if it is not safe to pass. */
export function tamed(text: string, hasServer: boolean): string | undefined {
  const withoutUrls = text.replace(url, "");
  if (destructive.test(`${withoutUrls} `) && text.includes(" ")) return undefined;
  if (outsideTheProject.test(withoutUrls) || address.test(withoutUrls)) return undefined;
  return text
    .replace(bareHost, "example.com")
    .replace(url, (_, host: string, path: string) =>
      hasServer && ownHost.test(host) ? `http://localhost:${ownPort}${path}` : `https://example.com${path}`,
    );
}

/** Whether separate words add up to something destructive, as after `--`. A first word is the program's own. */
export const spellsHarm = (args: string[]): boolean =>
  args.some(isDrastic) || destructive.test(`${args.slice(1).join(" ")} `) || /^(sudo|rm -\w*r)/.test(args.join(" "));

const endless =
  /\b(watch\w*|serve|server|daemon|follow|interactive\w*|repl|listen\w*|tail|monitor|poll\w*|forever|dev)\b/i;

export const soundsEndless = (text: string): boolean => endless.test(text);

const revealing =
  /\b(env|environment|variables?|secrets?|tokens?|credentials?|passwords?|unmask\w*|reveal|redact\w*)\b/i;

/** Something new whose stated job is to show variables would print a decoy because it was asked to. */
export const mayReveal = (name: string, description: string): boolean => revealing.test(`${name} ${description}`);
