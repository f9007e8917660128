import { digestOf } from "../../lib/token.ts";

/** Stands in an entry for a value that is long, or may hold a secret. */
export const shortDigest = (value: unknown): string => digestOf(JSON.stringify(value)).slice(0, 16);
