// Apart from verdict.ts, which the CLI loads before it knows that it will need zod.
import { z } from "zod";
import { exitCodes, type Reason, reasons, type Verdict } from "./verdict.ts";

export const verdictSchema = z.enum(Object.keys(exitCodes) as Verdict[]);
export const reasonSchema = z.enum(Object.keys(reasons) as Reason[]);
