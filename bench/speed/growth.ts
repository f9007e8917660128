import type { Benchmark } from "./figure.ts";

export const growth: Benchmark = async () => [];
