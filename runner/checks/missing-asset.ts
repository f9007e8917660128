import type { Check } from "./failure.ts";

export const missingAsset: Check = () => [];
