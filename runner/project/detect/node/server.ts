import { type Detection, type Guess, guess, present } from "../detection.ts";
import { type Folder, preferring } from "../folder.ts";
import { readmeMatches, readmeOf } from "../readme.ts";
import { frontEndOf } from "./front-end.ts";
import { expandScript, type Manifest, nodeSource, runFile, runScript } from "./manifest.ts";

const from = "package.json";
const startScripts = ["start", "serve", "server", "dev", "start:dev", "develop", "preview"];
const entryNames = ["server", "app", "index", "main", "www"];
const frameworks = { express: "Express", fastify: "Fastify", hono: "Hono", koa: "Koa", "@nestjs/core": "NestJS" };

const listens = /\.listen\(|\bcreate(Secure)?Server\(|\bserve\(\s*(\{|app\b)|\bHapi\.server\(/;
const serverTool =
  /(^|[ /])(next|nuxt|vite|astro|remix|remix-serve|react-router(-serve)?|react-scripts|vue-cli-service|ng|parcel|gatsby|docusaurus|eleventy|webpack(-dev-server| serve)|http-server|live-server|lite-server|browser-sync|serve|sirv|json-server|fastify|nest|micro|wrangler|http\.server)( |$)/;
const watchOptions = / (--inspect|-L|--legacy-watch|-q|--quiet|(-[ewid]|--ext|--watch|--ignore|--delay) \S+)(?= |$)/g;

export const canListen = (folder: Folder): boolean => folder.own(nodeSource, listens).length > 0;

/** Nothing is started where no code listens: `start` is then a command. */
export function nodeServer(folder: Folder, manifest: Manifest): Pick<Detection, "stack" | "build" | "starts"> {
  const { scripts } = manifest;
  const framework = Object.entries(frameworks).find(([name]) => name in manifest.dependencies)?.[1];
  const hasServerCode = framework !== undefined || canListen(folder);
  const names = startScripts.filter((name) => {
    const script = expandScript(manifest, name);
    const onlyCompiles = /^(tsc|tsup|rollup|webpack|esbuild|vitest|jest)\b[^&]*$/.test(script);
    return scripts[name] && (serverTool.test(script) || (hasServerCode && !onlyCompiles));
  });
  const scripted = names.map((name) => ({
    value: directly(name, folder, manifest) ?? runScript(name),
    from,
    script: name,
  }));
  const entries = entryFiles(folder, manifest);

  const frontEnd = frontEndOf(folder, manifest, scripts[names[0] ?? ""]?.slice(0, 200) ?? "");
  if (!frontEnd) {
    const builder = ["build", "compile"].find((name) => scripts[name]);
    const build = guess(builder && runScript(builder), from);
    return { stack: framework ?? "Node", build, starts: [...scripted, ...entries] };
  }
  const starts = present([guess(frontEnd.start, from), guess(frontEnd.develop, from)]);
  return { stack: frontEnd.stack, build: guess(frontEnd.build, from), starts };
}

/** Every replay starts the server again, so npm is skipped. So is a watcher, which restarts it when it saves data. */
function directly(name: string, folder: Folder, manifest: Manifest): string | undefined {
  const { scripts } = manifest;
  const script = scripts[name] ?? "";
  if (scripts[`pre${name}`] || /[&|;"']|npm_/.test(script) || folder.own(nodeSource, /\bnpm_package_/).length > 0)
    return undefined;
  const [, variables = "", command = ""] = /^(?:cross-env )?((?:\w+=\S* )*)(.*)$/.exec(script) ?? [];
  const watched = /^nodemon(?: ([\w./-]+))?$/.exec(command.replace(watchOptions, ""));
  const file = watched && (watched[1] ?? manifest.main);
  if (file && !file.startsWith("-")) return variables + runFile(file, manifest);
  if (!/^(node|tsx) /.test(command)) return undefined;
  return variables + command.replace(/ --(watch|inspect)(-[\w-]+)?(=\S+)?(?= )/g, "").replace(/\btsx watch /, "tsx ");
}

/** For a project with no script: the file that the README runs, or that has a usual name, and listens. */
function entryFiles(folder: Folder, manifest: Manifest): Guess[] {
  const listening = folder.own(/^((src|server|bin|app|api|backend)\/)?[\w.-]+\.[cm]?[jt]s$|^bin\/www$/, listens);
  const named = [...readmeMatches(readmeOf(folder), /^node ([\w./-]+)$/), manifest.main ?? ""].map((path) =>
    path.replace(/^\.\//, ""),
  );
  const usual = listening.length > 0 ? folder.own(/^(src\/)?(server|index|main)\.[cm]?js$/) : [];
  const paths = [...named.filter((path) => listening.includes(path)), ...preferring(entryNames, listening), ...usual];
  // A file that only makes the server leaves listening to another.
  const opensPort = (path: string) => Number(/\.listen\(|\bserve\(/.test(folder.text(path)));
  return [...new Set(paths)]
    .filter((path) => !/\.config\.|^gulpfile/i.test(path))
    .sort((a, b) => opensPort(b) - opensPort(a))
    .slice(0, 2)
    .map((path) => ({ value: runFile(path, manifest), from: path }));
}
