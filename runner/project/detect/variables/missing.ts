const variable = String.raw`\W{0,3}\b([A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+)\b\W{0,3}`;
const missingVariablePatterns = [
  "KeyError: '([A-Z][A-Z0-9_]{2,63})'",
  // The settings of pydantic, and the issues and field errors of zod.
  String.raw`validation errors? for \w*(?:Settings|Config)\w*\n(\w+)\n +[Ff]ield required`,
  String.raw`path\W{0,30}\b([A-Z][A-Z0-9_]{2,63})\W{0,40}message\W{0,6}(?:Required|[^\n]{0,60}received undefined)`,
  String.raw`\b([A-Z][A-Z0-9_]{2,63})"?: \[\W{0,12}(?:Required|[^\n]{0,60}received undefined)`,
  `${variable} ?(?:environment |env )?(?:var(?:iable)? )?(?:is |was )?(?:[Rr]equired|not set|unset|missing|must be|not defined|undefined|not found|parameter not set)`,
  String.raw`(?:[Mm]issing|[Rr]equired|[Pp]lease (?:set|define|provide)|[Ss]et the|variable not found)[\w :]{0,40}?${variable}`,
].map((source) => new RegExp(source));

/** The variable that a failed command says it lacks. */
export const missingVariableIn = (log: string): string | undefined =>
  missingVariablePatterns
    .map((pattern) => pattern.exec(log.slice(-20_000))?.[1]?.toUpperCase())
    .find((found) => found && !/^ERR_|_NOT_FOUND$/.test(found));
