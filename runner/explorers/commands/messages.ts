import type { Change } from "../change.ts";

const maxPhrases = 300;
const slip =
  /\b(ReferenceError|NameError|UnboundLocalError)\b|cannot import name|module '[\w.]+' has no attribute|\(\) (missing \d+ required|got an unexpected keyword|takes \d+ positional)/;
const programmingError =
  /\b(TypeError(?! \[ERR_(INVALID_URL|PARSE_ARGS|UNKNOWN_ENCODING))|AttributeError|ImportError|ModuleNotFoundError|ERR_MODULE_NOT_FOUND)\b|Cannot (read|set) propert|is not (a function|defined|iterable)|has no attribute|runtime error: |Cannot find module/;
const lack = /ENOENT|EACCES|ECONN|ENOTFOUND|no such file|Permission|Connection|URLError|HTTPError|fetch failed/i;
const misfit = /(Decode|Parser?|Scanner|Syntax|binascii\.|csv\.)Error|YAMLException|Bad\w+File|incorrect header/;

const endOf = (output: string) => output.slice(-20_000);

/** A mistake in the code that no value can bring about. */
export const isSlip = (output: string): boolean => slip.test(endOf(output));

/** A mistake in the code, if the values were sensible. */
export const isProgrammingError = (output: string): boolean => programmingError.test(endOf(output));

/** The call lacks a file, a host or another program, or its input is in the wrong format. */
export const blamesTheCall = (output: string): boolean => lack.test(endOf(output)) || misfit.test(endOf(output));

/** Words of `output` that `otherOutput` lacks and that the change writes. */
export const newPhraseIn = (output: string, otherOutput: string, change: Change): string | undefined =>
  phrasesOf(output, otherOutput).find((phrase) => change.introduces(phrase));

/** Words of `output` that `otherOutput` lacks and that the change removes. */
export const withdrawnPhraseIn = (output: string, otherOutput: string, change: Change): string | undefined =>
  phrasesOf(output, otherOutput).find((phrase) => change.withdraws(phrase));

/** A message has values filled in, so the source holds only runs of its words. Long ones come first. */
function phrasesOf(output: string, otherOutput: string): string[] {
  // A stack trace quotes the source, and usage repeats the help. Neither is the message.
  const isQuoted = (line: string, index: number, lines: string[]) =>
    /^\s+(at |File ")|^usage:|^\s+--?\w/i.test(line) ||
    /^\s+File "/.test(lines[index - 1] ?? "") ||
    /^\s*\^+$/.test(lines[index + 1] ?? "");
  const runs = output
    .slice(0, 8000)
    .split("\n")
    .filter((...line) => !isQuoted(...line))
    .flatMap((line) => line.match(/[\p{L}'-]+(?: [\p{L}'-]+)+/gu) ?? [])
    .map((run) => run.split(" "));
  const ofLength = (length: number) =>
    runs.flatMap((words) => words.slice(length - 1).map((_, start) => words.slice(start, start + length).join(" ")));
  const phrases = [...new Set([...ofLength(4), ...ofLength(3), ...ofLength(2)])];
  return phrases.filter((phrase) => phrase.length >= 8 && !otherOutput.includes(phrase)).slice(-maxPhrases);
}
