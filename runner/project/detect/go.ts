import { posix } from "node:path";
import { shellWord } from "../../../lib/shell.ts";
import { blank, type Detection, type Detector, guess, inTurn } from "./detection.ts";
import { type Folder, preferring } from "./folder.ts";
import { withServedCommand } from "./served-command.ts";
import { toolsPrefix } from "./shell.ts";

const maxPrograms = 6;
const goFile = /\.go$/;
const listens = /\bListenAndServe|\bhttp\.Serve(r\b|\()|\b(gin\.(Default|New)|echo\.New|fiber\.New)\(/;
const hasSubcommands = /spf13\/cobra|urfave\/cli|alecthomas\/k|flag\.(NewFlagSet|N?Args?)\(|os\.Args\[1/;
const serverNames = ["server", "web", "api", "app", "serve", "http"];

export const detectGo: Detector = (folder) => {
  const hasModule = folder.has("go.mod");
  const [rootMain] = folder.own(/^[^/]+\.go$/, /^package main$/m);
  if (!hasModule && !rootMain) return undefined;
  const module = /^module\s+"?([^\s"]+)/m.exec(folder.text("go.mod"))?.[1] ?? moduleImported(folder) ?? "app";
  const version = /^go (\d+\.\d+(\.\d+)?)/m.exec(folder.text("go.mod"))?.[1];
  const mains = mainPackages(folder).map(({ dir, from }) => {
    const name = posix.basename(dir === "." || dir === "cmd" ? module.replace(/\/v\d+$/, "") : dir);
    return { dir, from, name: name.replace(/^\W+|[^\w.-]/g, "") || "app" };
  });
  const builds = mains.map(({ dir, from, name }) =>
    guess(`go build -o "${toolsPrefix}/bin/${name}" ${shellWord(dir === "." ? dir : `./${dir}`)}`, from),
  );
  const detection: Detection = {
    ...blank("Go"),
    toolchain: { runtime: "go", wanted: guess(version && `>=${version}`, "go.mod") },
    // Tidying mends a go.sum that is missing or stale.
    install: hasModule
      ? guess(!folder.hasFolder("vendor") && "go list -deps -test ./... >/dev/null || go mod tidy -e", "go.mod")
      : guess(`go mod init ${shellWord(module)} && go mod tidy -e`, rootMain ?? ""),
    build: inTurn(...builds),
    needsBuild: true,
    programs: Object.fromEntries(mains.map(({ name, from }) => [name, { value: name, from }])),
    test: guess(folder.paths.some((path) => path.endsWith("_test.go")) && "go test ./...", "go.mod"),
    lint: guess("go vet ./...", "go.mod"),
  };
  return folder.own(goFile, listens).length > 0 ? withServer(detection, folder) : detection;
};

/** A project from before modules shows its name where it imports a folder of its own. */
function moduleImported(folder: Folder): string | undefined {
  const imports = folder
    .own(/^[^/]+\.go$/)
    .flatMap((path) => [...folder.text(path).matchAll(/"(\w+\.\w+\/[\w-]+\/[\w.-]+)\/([\w/]+)"/g)]);
  return imports.slice(0, 200).find(([, , dir = ""]) => folder.hasFolder(dir))?.[1];
}

function mainPackages(folder: Folder): { dir: string; from: string }[] {
  const files = folder
    .own(goFile, /^func main\(\)/m)
    .filter((path) => !/^\/\/ ?(go:build|\+build) (ignore|tools|mage)/m.test(folder.text(path)))
    .filter((path) => !path.includes("/") || !folder.has(posix.join(posix.dirname(path), "go.mod")));
  const usual = files.filter((path) => /^(cmd\/([^/]+\/)?)?[^/]+$/.test(path));
  const byFolder = new Map((usual.length > 0 ? usual : files).map((path) => [posix.dirname(path), path]));
  return [...byFolder].slice(0, maxPrograms).map(([dir, from]) => ({ dir, from }));
}

function withServer(detection: Detection, folder: Folder): Detection {
  const codeOf = (name: string) => {
    const home = folder.within(posix.dirname(detection.programs[name]?.from ?? "."));
    return home.own(/^(cmd\/)?[^/]+\.go$/).map((path) => home.text(path));
  };
  const names = preferring(serverNames, Object.keys(detection.programs));
  const name = names.find((one) => codeOf(one).some((text) => listens.test(text))) ?? names[0] ?? "";
  const { [name]: server, ...others } = detection.programs;
  if (!server) return detection;
  if (codeOf(name).some((text) => hasSubcommands.test(text))) {
    return withServedCommand({ ...detection, starts: [server] }, folder, folder.own(goFile));
  }
  // A server that needs arguments fails at once without them, and then gets the README's.
  const { starts, build } = withServedCommand({ ...detection, programs: { [name]: server } }, folder, []);
  return { ...detection, build, programs: others, starts: [server, ...starts] };
}
