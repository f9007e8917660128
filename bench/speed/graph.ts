import type { Benchmark } from "./figure.ts";

export const graph: Benchmark = async () => [];
