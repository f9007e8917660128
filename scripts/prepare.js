// npm runs this before it packs the package, and when it installs it from git. Nothing may be installed yet, so it is
// plain JavaScript.
import { execSync } from "node:child_process";
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { basename, join } from "node:path";

const { env } = process;
const isGlobal = env.npm_config_global === "true" || env.npm_config_location === "global";

// npm advises --allow-scripts for a global install, and refuses it in the `npm ci` below, which would inherit it.
delete env.npm_config_allow_scripts;

/** Standard output is left to `npm pack`, which prints the tarball's name there. */
const npm = (command) => execSync(`npm ${command} --global=false --location=project`, { stdio: ["ignore", 2, 2] });

/**
 * To prepare a git clone, npm runs `npm install` in it, which inherits --global. So it installs no dependencies, and
 * puts a link to the clone where the package should go, just before the clone is deleted.
 * https://github.com/npm/cli/issues/3692
 */
function undoLinkToClone() {
  const place = join(env.npm_config_global_prefix, "lib/node_modules", env.npm_package_name);
  if (!existsSync(place) || !lstatSync(place).isSymbolicLink() || realpathSync(place) !== realpathSync(".")) return;
  unlinkSync(place);
  mkdirSync(place);
}

// npm prepares a clone twice: in that `npm install`, and when it packs it. The second is enough.
const isClone = basename(process.cwd()).startsWith("git-clone");
const isInstallInClone = isClone && realpathSync(env.INIT_CWD ?? "/") === realpathSync(".");

if (!isInstallInClone) {
  if (!existsSync("node_modules/esbuild")) npm("ci --include=dev --ignore-scripts --no-dry-run --no-audit --no-fund");
  npm("run --silent build");
  if (isClone && isGlobal) undoLinkToClone();
}
