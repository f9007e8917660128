const powers = (base: number, suffixes: string[], first: number) =>
  suffixes.map((suffix, index): [string, number] => [suffix, base ** (first + index)]);

const multipliers = new Map([
  ...powers(1000, ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"], -3),
  ...powers(1024, ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"], 1),
]);

/** In cores or bytes. Unlike our own settings, other people's pods and nodes use all of Kubernetes' notations. */
export function amountOf(quantity = "0"): number {
  const [, number = "", suffix = ""] = /^(\+?[\d.]+(?:[eE][-+]?\d+)?)([a-zA-Z]*)$/.exec(quantity) ?? [];
  const amount = Number.parseFloat(number) * (multipliers.get(suffix) ?? Number.NaN);
  if (Number.isNaN(amount)) throw new Error(`"${quantity}" is no Kubernetes quantity.`);
  return amount;
}
