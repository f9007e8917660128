const variable = String.raw`\W{0,3}\b([A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+)\b\W{0,3}`;
const missingVariablePatterns = [
  `KeyError: ${variable}`,
  `${variable} ?(?:environment |env )?(?:var(?:iable)? )?(?:is |was )?(?:[Rr]equired|not set|unset|missing|must be|not defined|undefined|not found|parameter not set)`,
  String.raw`(?:[Mm]issing|[Rr]equired|[Pp]lease (?:set|define|provide)|[Ss]et the|variable not found)[\w :]{0,40}?${variable}`,
].map((source) => new RegExp(source));

/** The variable that a failed command says it lacks. */
export const missingVariableIn = (log: string): string | undefined =>
  missingVariablePatterns
    .map((pattern) => pattern.exec(log.slice(-20_000))?.[1])
    .find((found) => found && !/^ERR_|_NOT_FOUND$/.test(found));
