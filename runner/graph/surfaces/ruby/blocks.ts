import type { Call, Definition, Unit } from "../../facts.ts";

/** For each call of a file, the calls in whose blocks it stands, the outermost first. */
export function blocksAround(unit: Unit): (call: Call) => Call[] {
  const owners = new Map<Definition, Call>();
  for (const call of unit.calls) {
    const block = call.arguments.at(-1);
    if (block?.kind === "function") owners.set(block, call);
  }
  const around = (call: Call): Call[] => {
    const owner = owners.get(call.within);
    return owner ? [...around(owner), owner] : [];
  };
  return around;
}

/** Its arguments and its block. */
export const spanOf = ({ opens, end }: Call) => ({ start: opens, end });
