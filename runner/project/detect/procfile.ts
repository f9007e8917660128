import { type Detection, guess } from "./detection.ts";
import type { Folder } from "./folder.ts";

const from = "Procfile";

/** A Procfile says how the project is really started, so it comes before what its stack suggests. */
export function withProcfile(detection: Detection, folder: Folder): Detection {
  const entries = [...folder.text(from).matchAll(/^[ \t]*([\w-]+)[ \t]*:(.+)$/gm)];
  const { web, release, ...others } = Object.fromEntries(
    entries.map(([, name, command = ""]) => [name, command.trim()]),
  );
  if (!web) return detection;
  // A platform builds Go's binaries into bin/, and here they are on PATH.
  const value = detection.toolchain?.runtime === "go" ? web.replace(/^(\.\/)?(bin\/)?(?=[\w-]+( |$))/, "") : web;
  const start = { value, from, script: from };
  // Only Django's own server serves its static files too. npm, and migrating first, would slow every restart.
  const comesLast =
    detection.stack === "Django" || /^((npm|yarn|pnpm) (run )?start$|flask db upgrade|alembic upgrade)/.test(web);
  return {
    ...detection,
    starts: comesLast ? [...detection.starts, start] : [start, ...detection.starts],
    serverIsOptional: false,
    migrate: detection.stack === "Django" ? detection.migrate : (guess(release, from) ?? detection.migrate),
    leftOut: [
      ...detection.leftOut,
      ...Object.keys(others).map((name) => `The Procfile's process "${name}": add a service for it if it is needed.`),
    ],
  };
}
