/** These read only the notations that `resourcesSchema` admits. */

export const millicoresOf = (cpu: string): number =>
  Math.round(Number.parseFloat(cpu) * (cpu.endsWith("m") ? 1 : 1000));

export const bytesOf = (size: string): number => Number.parseInt(size, 10) * 2 ** (size.endsWith("Gi") ? 30 : 20);
