import type { Explorer } from "../explorer.ts";

export const probeCommands: Explorer = async () => {};
