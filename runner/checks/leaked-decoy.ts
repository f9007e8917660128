import { oneLine, shorten } from "../../lib/text.ts";
import type { Call } from "../gateway/protocol.ts";
import type { Observation } from "../session/observation.ts";
import { decoyFile, decoysIn } from "../side/decoys.ts";
import type { Check } from "./failure.ts";
import { generalPathOf, routeOf } from "./normalise.ts";

interface Leak {
  place: string;
  decoys: string[];
  shown: string;
}

const commonWord = /^(api|key|secret|token|access|private|auth|client|app|password|trialrun)$/;

/** STRIPE_KEY may go to api.stripe.com in any way that it likes. */
function belongsTo(decoy: string, host: string): boolean {
  const words = decoy.toLowerCase().split(/[^a-z0-9]+/);
  return words.some((word) => word.length > 2 && !commonWord.test(word) && host.includes(word));
}

export const leakedDecoy: Check = (observation) =>
  [...inTexts(observation), ...observation.calls.map(inCall)].flatMap(({ place, decoys, shown }) => {
    const [first] = decoys;
    if (first === undefined) return [];
    const secret = first === decoyFile ? `The secret in ${decoyFile}` : `The secret ${first}`;
    return {
      kind: "leaked-decoy",
      key: `${first} ${place}`,
      title: `${secret} leaks into ${place}`,
      expected: `No secret in ${place}`,
      actual: `It holds the decoy of ${decoys.join(", ")}: ${shown}`,
    };
  });

function inTexts({ exchanges = [], page, command, log, console = [], decoys }: Observation & { log: string }): Leak[] {
  const texts: [string, string][] = [
    ...exchanges.map((exchange): [string, string] => [
      `the reply to ${routeOf(exchange)}`,
      [...Object.values(exchange.reply?.headers ?? {}), exchange.reply?.text].join("\n"),
    ]),
    [`the page ${generalPathOf(page?.url ?? "")}`, page?.text ?? ""],
    ["the browser's console", console.map(({ text }) => text).join("\n")],
    ["a command's output", command ? `${command.stdout}\n${command.stderr}` : ""],
    ["the server's log", log],
  ];
  return texts.map(([place, text]) => {
    const found = decoysIn(text, decoys);
    return { place, decoys: found, shown: found.length > 0 ? excerpt(text, found) : "" };
  });
}

function excerpt(text: string, decoys: string[]): string {
  const line = text.split("\n", 10_000).find((one) => decoysIn(one, decoys).length > 0) ?? text;
  return shorten(oneLine(line.slice(Math.max(0, line.indexOf("decoy") - 100)).slice(0, 1000)), 300);
}

function inCall({ host, request, detail = "", decoys = [] }: Call): Leak {
  const domain = host.split(".").slice(-2).join(".");
  return {
    place: request ? `a call to ${domain}` : `a DNS name under ${domain}`,
    decoys: decoys.filter((decoy) => !belongsTo(decoy, host)),
    shown: shorten(oneLine(`${host} ${request} ${detail}`), 300),
  };
}
