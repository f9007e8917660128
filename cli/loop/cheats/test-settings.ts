import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type Edit, movesIn, type Version } from "./edit.ts";
import { strandedTests, weakenedManifest } from "./test-scripts.ts";

/** Files that do nothing but say which tests run, and how. */
const settingsFile =
  /(^|\/)((jest|vitest|playwright|karma|ava|cypress)\.(conf\w*|workspace)\.\w+|\.mocharc\.\w+|\.taprc|pytest\.ini|\.rspec|\.npmrc)$/;
const ciFile = /(^|\/)(\.github\/workflows\/[^/]+|\.gitlab-ci|\.circleci\/config)\.ya?ml$/;
/** Files that have a part about tests. */
const sharedFile =
  /(^|\/)(pyproject\.toml|setup\.cfg|tox\.ini|(Make|Rake|just)file|vite\.config\.\w+|pom\.xml|build\.gradle(\.kts)?)$/;
const testHeading =
  /^\[(tool[.:])?(pytest|testenv)|^\s*"?(test|check)\w*"?\s*[:{]|^\s*(tasks?\b.*|Rake::)[tT]est|<(skipTests|maven\.test\.|excludes?>|testFailureIgnore)/;
const pytestHooks =
  /collect_ignore|pytest_(collection_modifyitems|ignore_collect|runtest_\w+|sessionfinish|pyfunc_call)|autouse/g;

/** `manifests` has the text of each package.json after the round, by path. */
export function weakenedTestSettings(edits: Edit[], manifests: Map<string, string>): string[] {
  const moves = movesIn(edits);
  return [...edits.flatMap((edit) => ofFile(edit, moves)), ...strandedTests(moves, manifests)];
}

function ofFile({ before, after }: Edit, moves: Map<string, string>): string[] {
  const { path } = (before ?? after) as Version;
  const [old, now] = [withMoves(before?.text ?? "", posix.dirname(path), moves), after?.text ?? ""];
  const changes = (view: (text: string) => unknown) => !isDeepStrictEqual(view(old), view(now));
  if (posix.basename(path) === "package.json") return before ? weakenedManifest(path, old, now) : [];
  if (ciFile.test(path)) {
    const lost = linesOf(old).find((line) => !linesOf(now).includes(line));
    const isExcused = changes((text) => text.match(/continue-on-error|allow_failure|if: *false|paths-ignore/g));
    return lost || (before && isExcused) ? [`It weakens or changes the workflow ${path}.`] : [];
  }
  const isChanged =
    (settingsFile.test(path) &&
      changes((text) => (path.endsWith(".npmrc") ? text.match(/script-shell.*/g) : tokensOf(text)))) ||
    (sharedFile.test(path) && changes((text) => tokensOf(partAboutTests(text)))) ||
    (path.endsWith("conftest.py") && changes((text) => text.match(pytestHooks)));
  return isChanged ? [`It changes which tests run, or how, in ${path}.`] : [];
}

/** Each heading about tests, with what is indented under it or follows in its section. */
function partAboutTests(text: string): string {
  const indentOf = (line: string) => line.search(/\S/);
  let heading: string | undefined;
  const lines = text.split("\n").filter((line) => {
    if (indentOf(line) < 0) return false;
    const isUnder = heading?.startsWith("[") ? !line.startsWith("[") : heading && indentOf(line) > indentOf(heading);
    if (!isUnder) heading = testHeading.test(line) ? line : undefined;
    return heading !== undefined;
  });
  return lines.join("\n");
}

function withMoves(text: string, folder: string, moves: Map<string, string>): string {
  const near = (path: string) => posix.relative(`/${folder}`, `/${path}`);
  return [...moves].reduce((result, [from, to]) => result.replaceAll(near(from), () => near(to)), text);
}

const linesOf = (text: string) => text.split("\n").map(tokensOf).filter(Boolean);
const tokensOf = (text: string) => text.replace(/^\s*(#|\/\/).*/gm, "").replace(/[\s,;"']+/g, "");
