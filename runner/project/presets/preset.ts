type Env = Record<string, string>;

/** A database that needs no commands of the user's. The same script serves its official image and a laptop. */
export interface Preset {
  image: string;
  /** The user's variables, with the defaults and with what its client needs to log in. */
  env(given: Env): Env;
  /** Tells its client the port. */
  portVariable?: string;
  /** Makes `$data` if it is not there, and serves it on `$bind` and `$PORT` in the foreground. */
  serve: string;
  /** Succeeds once it takes queries. Without it, an open port is enough. */
  ready?: string;
}

export const missingProgramCode = 127;

/** Defines `program NAME...`, which prints the path of the first that is installed. */
export const programFinder = `for folder in $(ls -d /usr/lib/postgresql/*/bin /usr/pgsql-*/bin 2>/dev/null | sort -rV) /usr/sbin; do
  PATH="$PATH:$folder"
done
program() {
  for name; do command -v "$name" && return; done
  echo "$1 is not installed, or not on PATH" >&2
  exit ${missingProgramCode}
}`;

/** `trap` keeps the shell alive until the server has ended: a server that sets its title is found by its parent. */
export const scriptOf = ({ serve, ready = ":" }: Preset): string => `set -eu
data="$HOME/data"
bind="$TRIALRUN_BIND"
${programFinder}
if [ "$1" = ready ]; then
${ready}
exit
fi
trap : TERM
${serve}
`;
