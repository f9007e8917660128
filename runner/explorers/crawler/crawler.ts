import type { Explorer } from "../explorer.ts";

export const crawl: Explorer = async () => {};
