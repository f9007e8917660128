import type { Order } from "./model.ts";
import { formatMoney } from "./money.ts";

export function formatPackingSlip(order: Order): string {
  return [
    `Order ${order.id}`,
    `Deliver to: ${order.recipient}, ${order.address}`,
    ...order.lines.map((line) => `${line.quantity} x ${line.name}  ${formatMoney(line.totalCents)}`),
    `Total: ${formatMoney(order.totalCents)}`,
    ...(order.note ? [`Note: ${order.note}`] : []),
    ...(order.removePackaging ? ["Take the packaging away."] : []),
  ].join("\n");
}
