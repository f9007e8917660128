#!/usr/bin/env node
import { readDatabase } from "../dist/database.js";
import { formatPackingSlip } from "../dist/packing-slip.js";

const [orderId] = process.argv.slice(2);
if (!orderId) {
  console.error("Usage: node bin/export.js ORDER_ID");
  process.exit(2);
}

const order = readDatabase().orders.find(({ id }) => id === orderId);
if (!order) {
  console.error(`There is no order ${orderId}.`);
  process.exit(1);
}

console.log(formatPackingSlip(order));
