import { posix } from "node:path";
import { shellWord } from "../../../../lib/shell.ts";
import { blank, type Detector, guess, inTurn, optional } from "../detection.ts";
import { readmeMatches, readmeOf } from "../readme.ts";
import { account } from "../variables/values.ts";

const maxApps = 50;

export const detectDjango: Detector = (folder) => {
  const [from] = folder.own(/^([^/]+\/)?manage\.py$/, /django/i);
  if (!from) return undefined;
  const manage = (command: string) => ({ value: `python3 ${shellWord(from)} ${command}`, from });
  const installs = (app: string) => folder.own(/\.py$/, new RegExp(`["']django\\.contrib\\.${app}["']`)).length > 0;
  const hasUsers = installs("auth");
  const readme = readmeOf(folder);
  const fixtures = readmeMatches(readme, /manage\.py (loaddata [\w ./-]+|(?:seed|populate)\w*)$/).slice(0, 3);
  // Some projects keep their migrations out of git, and leave making them to whoever sets the project up.
  const unmigrated = folder
    .own(/\/models\.py$/, /\bmodels\.Model\b|\bAbstractUser\b/)
    .slice(0, maxApps)
    .map(posix.dirname)
    .filter((app) => !folder.paths.some((path) => path.startsWith(`${app}/migrations/0`)))
    .map((app) => shellWord(posix.basename(app)));
  const superuser = { USERNAME: account.user, EMAIL: account.email, PASSWORD: account.password };
  return {
    ...blank("Django"),
    migrate: inTurn(
      unmigrated.length > 0 && optional(manage(`makemigrations --noinput ${unmigrated.join(" ")}`)),
      manage("migrate --noinput --run-syncdb"),
      ...fixtures.map((command) => optional({ ...manage(command), from: readme.path })),
      hasUsers && optional(manage("createsuperuser --noinput")),
    ),
    // With --insecure, static files are served although DEBUG is off.
    starts: [manage(`runserver --noreload ${installs("staticfiles") ? "--insecure " : ""}"$PORT"`)],
    env: hasUsers
      ? Object.fromEntries(
          Object.entries(superuser).map(([name, value]) => [`DJANGO_SUPERUSER_${name}`, { value, from }]),
        )
      : {},
    test: guess(
      folder.paths.some((path) => /(^|\/)test[^/]*\.py$/.test(path) && folder.text(path).includes("def test")) &&
        manage(`test --noinput ${from.includes("/") ? shellWord(posix.dirname(from)) : ""}`).value.trim(),
      from,
    ),
  };
};
