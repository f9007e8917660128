import type { Folder } from "../folder.ts";
import { serveFiles } from "../static-site.ts";
import { dependenciesOf, type Manifest, nodeSource } from "./manifest.ts";

/** A way to serve a framework's build, which starts much sooner than its development server. */
export interface FrontEnd {
  stack: string;
  /** Both are absent where only the development server will do. */
  build?: string;
  start?: string;
  develop: string;
}

type Recogniser = (folder: Folder, manifest: Manifest) => FrontEnd;

const configOf = (folder: Folder, tool: string) => folder.text(folder.own(new RegExp(`^${tool}\\.config\\.`))[0] ?? "");
const buildWith = ({ scripts }: Manifest, otherwise: string) => (scripts.build ? "npm run build" : otherwise);

const next: Recogniser = (folder, manifest) => {
  const develop = 'next dev --port "$PORT"';
  // A build fails without the fonts that it downloads, where the development server does without.
  if (folder.own(nodeSource, /next\/font\/google/).length > 0) return { stack: "Next.js", develop };
  const isExport = /output: *["']export/.test(configOf(folder, "next"));
  const start = isExport ? serveFiles("out") : 'next start --port "$PORT"';
  return { stack: "Next.js", build: buildWith(manifest, "next build"), start, develop };
};

const vite: Recogniser = (folder, manifest) => {
  const develop = 'vite --port "$PORT"';
  // A library's build has no page, one for another host loads from there, and a preview lacks the project's own routes.
  if (/\bconfigureServer\b|\bbase: .{0,80}https?:|\blib: *\{/.test(configOf(folder, "vite")))
    return { stack: "Vite", develop };
  // Source maps tell which lines ran in the browser.
  const withMaps = manifest.scripts.build?.endsWith("vite build") ? " -- --sourcemap" : "";
  const build = buildWith(manifest, "vite build --sourcemap") + withMaps;
  return { stack: "Vite", build, start: 'vite preview --port "$PORT"', develop };
};

const createReactApp: Recogniser = (folder, { proxy }) => {
  const built = {
    build: "PUBLIC_URL=/ react-scripts build",
    start: serveFiles("build", "--single-page"),
  };
  // With a proxy it wants an address on a local network, which a side lacks.
  const develop = "DANGEROUSLY_DISABLE_HOST_CHECK=true react-scripts start";
  const hasProxy = proxy !== undefined || folder.has("src/setupProxy.js");
  return { stack: "Create React App", develop, ...(!hasProxy && built) };
};

const previewed =
  (stack: string, tool: string): Recogniser =>
  (_, manifest) => ({
    stack,
    build: buildWith(manifest, `${tool} build`),
    start: `${tool} preview --port "$PORT"`,
    develop: `${tool} dev --port "$PORT"`,
  });

const recognisers = {
  next,
  nuxt: previewed("Nuxt", "nuxt"),
  astro: previewed("Astro", "astro"),
  "react-scripts": createReactApp,
  vite,
};

/** Words that only say whether to build, and where to listen. */
const plainWord =
  /^(dev|start|serve|preview|--?(open|host(name)?|turbo\w*|port|strictPort|p|H|openssl-legacy-provider)|localhost|[\d.]+|\$\{?PORT\S*)$/;

/** `script` is what the project starts with. When that is a server of its own, the framework's is not used. */
export function frontEndOf(folder: Folder, manifest: Manifest, script: string): FrontEnd | undefined {
  const dependencies = dependenciesOf(manifest);
  const [program, ...words] = script
    .trim()
    .replace(/^nuxi /, "nuxt ")
    .split(/[ =]+/);
  const isPlain = (tool: string) =>
    script === ""
      ? tool !== "vite" || folder.has("index.html")
      : program === tool && words.every((word) => plainWord.test(word));
  const [, recognise] =
    Object.entries(recognisers).find(([tool]) => dependencies.includes(tool) && isPlain(tool)) ?? [];
  return recognise?.(folder, manifest);
}
