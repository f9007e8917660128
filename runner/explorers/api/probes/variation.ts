import type { Call } from "../call.ts";

/** One way to make a valid call odd. */
export interface Variation {
  /** Completes "send POST /notes". */
  name: string;
  apply(call: Call): Call;
  /** Ordinary clients do this, so the request is as valid as it was. */
  isOrdinary?: boolean;
  /** What it puts in the body. */
  value?: unknown;
}
