import { z } from "zod";

/** One odd item does not spoil an export, so a list keeps those that fit. Go writes an empty list as null. */
export const fitting = <T>(item: z.ZodType<T>) =>
  z
    .array(z.unknown())
    .nullish()
    .transform((list) => (list ?? []).flatMap((one) => item.safeParse(one).data ?? []));
