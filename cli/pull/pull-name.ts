import { InvalidArgumentError, Option } from "commander";

/** A pull request as the user named it. */
export interface PullName {
  number: number;
  /** Such as https://github.com/acme/store, when it was named by its address. */
  repository?: string;
}

export function parsePullName(text: string): PullName {
  const url = /^https?:/i.test(text.trim()) ? URL.parse(text.trim()) : undefined;
  const [, path, digits] =
    (url
      ? /^(\/[\w.-]+\/[\w.-]+)\/pull\/([1-9]\d{0,8})(?:[/.]|$)/.exec(url.pathname)
      : /^()#?([1-9]\d{0,8})$/.exec(text.trim())) ?? [];
  if (!digits) throw new InvalidArgumentError("It must be a pull request's number, such as 42, or its address.");
  return { number: Number(digits), ...(url && { repository: url.origin + path }) };
}

/** What `parsePullName` takes for the same pull request. */
export const spellPullName = ({ number, repository }: PullName): string =>
  repository ? `${repository}/pull/${number}` : `${number}`;

export const pullOption = (): Option =>
  new Option("--pr <number or URL>", "a pull request to fetch and try, in place of the working tree")
    .argParser(parsePullName)
    .conflicts("head");
