import type { Explorer } from "../explorer.ts";

export const probeApi: Explorer = async () => {};
