import type { Registry } from "../gateway/protocol.ts";

/** Prints `KIND VALUE` for each package manager that is installed. Run it where no project's settings apply. */
export const askRegistriesScript = `
export COREPACK_ENABLE_NETWORK=0 GOTOOLCHAIN=local COLUMNS=1000 npm_config_update_notifier=false npm_config_logs_max=0
ask() { kind=$1; shift; command -v "$1" >/dev/null && echo "$kind $("$@" 2>/dev/null | tr '\\n' ' ')"; }
pip_index() { python3 -m pip download --help | grep 'Base URL of the Python Package Index' | sed 's/.*(default//'; }
ask npm npm config get registry &
ask yarn yarn config get registry &
ask go go env GOPROXY &
ask go-checksums go env GOSUMDB &
ask pip pip_index &
wait
`;

export function parseRegistries(output: string): Registry[] {
  // The answers come in any order, and are part of a cache's key.
  const lines = output.split("\n").sort();
  return lines.flatMap((line) => {
    const [, kind, value = ""] = /^(npm|yarn|pip|go|go-checksums) (.*)$/.exec(line) ?? [];
    // The checksum database is a bare host, perhaps with a key, unless a URL follows.
    const bareHost = kind === "go-checksums" ? /^[\w-]+(\.[\w-]+)+/.exec(value)?.[0] : undefined;
    const urls = value.match(/https?:\/\/[^\s,|)]+/g) ?? (bareHost ? [`https://${bareHost}`] : []);
    return urls
      .filter((url) => URL.canParse(url))
      .map((url) => ({ kind: kind as Registry["kind"], url: withoutLogin(url) }));
  });
}

function withoutLogin(text: string): string {
  const { origin, pathname } = new URL(text);
  return `${origin}${pathname}`;
}
