import { type Detection, guess } from "../detection.ts";
import type { Folder } from "../folder.ts";
import { expandScript, type Manifest, runScript } from "./manifest.ts";

const from = "package.json";
const placeholder = /no tests? specified|^(echo [^&|;]*|exit \d|true)( && exit \d)?$/i;
const watches =
  /--watch(All)?(?![=\w-])|--watch(All)?=true|\b(tsc|mocha|ava)\b[^&]{0,200} -w\b|\bnodemon\b|\bvitest (watch|dev)\b|--ui\b/;
const rewrites =
  /--(fix|write|apply|update-?[sS]napshots?)(?![\w-])|\bprettier -w\b|\bjest\b[^&]{0,200} -u\b|vue-cli-service lint(?! --no-fix)/;
const needsBrowser = /\b(playwright test|cypress|karma|ng (test|e2e)|wdio|testcafe)\b/;

export function nodeChecks(folder: Folder, manifest: Manifest): Pick<Detection, "test" | "lint" | "leftOut"> {
  const leftOut: string[] = [];
  const firstUsable = (names: string[]) => {
    for (const name of names.filter((one) => manifest.scripts[one])) {
      const script = expandScript(manifest, name);
      if (placeholder.test(script)) continue;
      const objection = objectionTo(script);
      if (!objection) return runScript(name);
      const tamed = tame(script);
      if (tamed) return tamed;
      leftOut.push(`The script "${name}": it ${objection}.`);
    }
    return undefined;
  };
  const builtIn = folder.paths.find(
    (path) => /(^test\/[^/]+|\.test)\.[cm]?js$/.test(path) && folder.text(path).includes("node:test"),
  );
  const test = guess(firstUsable(["test", "test:unit", "test:run", "test:ci"]), from);
  const lint = guess(firstUsable(["lint", "lint:check", "lint:js", "eslint", "typecheck"]), from);
  return { test: test ?? (builtIn ? guess("node --test", builtIn) : undefined), lint, leftOut };
}

function objectionTo(script: string): string | undefined {
  if (watches.test(script)) return "watches for changes";
  if (rewrites.test(script)) return "rewrites files";
  return needsBrowser.test(script) ? "needs a browser of its own" : undefined;
}

/** A single command can be run without the option that is in the way. */
function tame(script: string): string | undefined {
  const tamed = script.replace(/ --(watch(All)?|fix|write)(?= |$)/g, "");
  return /^(eslint|next lint|jest|mocha|standard|xo|biome|node) ?[^&|;]*$/.test(tamed) && !objectionTo(tamed)
    ? tamed
    : undefined;
}
