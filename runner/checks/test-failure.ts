import type { Check } from "./failure.ts";

export const testFailure: Check = () => [];
