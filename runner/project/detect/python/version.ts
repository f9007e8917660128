import semver from "semver";
import { type Guess, guess, present } from "../detection.ts";
import type { Folder } from "../folder.ts";

/** Releases that run only on some versions of Python, which a list of requirements does not say. The first that fits. */
const eras: [pin: RegExp, range: string][] = [
  [/^django==6\./m, ">=3.12"],
  [/^(django==([12]\.|3\.[01]\b)|flask==0\.|werkzeug==0\.|jinja2==2\.(\d|10)\b)/m, "<3.10"],
  [
    /^(django==(3\.|4\.0\b)|flask==1\.|fastapi==0\.[1-7]?\d\.|numpy==1\.(1\d|2[0-2])\.|pandas==(0|1\.[0-4])\.)/m,
    "<3.11",
  ],
  [/^(django==4\.1\b|flask==2\.[0-2]\b|pydantic==1\.|numpy==1\.2[3-5]\.|pandas==(1|2\.0)\.)/m, "<3.12"],
];

/** The versions of Python that a project runs on. `declared` is the range in its pyproject.toml. */
export function wantedPython(folder: Folder, declared: unknown, requirementsFiles: string[]): Guess | undefined {
  const pinnedIn = (file: string, version: RegExp) => guess(version.exec(folder.text(file))?.[1], file);
  const range = typeof declared === "string" ? semverRange(declared.slice(0, 100)) : "";
  const ofEra = [...requirementsFiles, "poetry.lock", "uv.lock"].map((file) => {
    const pins = pinsIn(folder.text(file));
    const era = eras.find(([pin]) => pin.test(pins))?.[1];
    const both = era && `${range} ${era}`.trim();
    return guess(both && semver.validRange(both) !== null && semver.minVersion(both) !== null && both, file);
  });
  return present([
    pinnedIn(".python-version", /^[^#\n]*?(3\.\d+)/m),
    pinnedIn("runtime.txt", /(3\.\d+)/),
    pinnedIn("Pipfile", /^python(?:_full)?_version ?= ?["'](3\.\d+)/m),
    ...ofEra,
    guess(range, "pyproject.toml"),
  ])[0];
}

/** Lines of `name==version`, from a lockfile or a list of requirements. */
const pinsIn = (text: string) =>
  text
    .toLowerCase()
    .replace(/^name = "(.+)"\nversion = "/gm, "$1==")
    .replace(/ ?[=~]= ?/g, "==");

const semverRange = (range: string) =>
  range
    .replace(/!=[^,]*/g, "")
    .replace(/~= *(\d+\.\d+\.)/, "~$1")
    .replace("~=", "^")
    .replace("==", "")
    .replaceAll(",", " ");
