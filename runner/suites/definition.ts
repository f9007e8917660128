import { expandScript, type Manifest } from "../project/detect/node/manifest.ts";

const scriptCall = /^(?:npm|pnpm|yarn)(?: run)?(?: --silent| -s)? ([\w:.-]+)$/;
/** Packages that run the tests without being named in a script. */
const behindTheRunner = /^(jsdom|happy-dom|ts-jest|babel-jest|jest-environment-\w+)$/;

/** What a command comes down to, where it only names a package's script. */
export function scriptOf(command: string, { scripts }: Manifest): string {
  const name = scriptCall.exec(command)?.[1];
  return (name && Object.hasOwn(scripts, name) && scripts[name]) || command;
}

/** All that decides how a command runs the tests: the scripts that it calls, and the releases of its tools. */
export function definitionOf(command: string, manifest: Manifest): string {
  const name = scriptCall.exec(command)?.[1];
  const text = `${command} ${name ? expandScript(manifest, name) : ""}`;
  const words = text.split(/[\s=/]+/);
  const tools = Object.entries(manifest.devDependencies)
    .filter(([tool]) => words.includes(tool) || behindTheRunner.test(tool))
    .map(([tool, range]) => `${tool}@${/\d+/.exec(range)?.[0]}`);
  return [text, ...tools.sort()].join(" ");
}
