import { fileURLToPath } from "node:url";

/** The built command, as users run it. */
export const cliPath = fileURLToPath(new URL("../dist/cli/main.js", import.meta.url));
