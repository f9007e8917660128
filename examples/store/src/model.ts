export interface Product {
  id: string;
  name: string;
  material: string;
  description: string;
  priceCents: number;
  deliveryDays: number;
}

export interface Customer {
  id: string;
  name: string;
  email: string;
  address: string;
  passwordHash: string;
}

/** What pages may know about a customer. */
export type Profile = Omit<Customer, "passwordHash">;

export type Cart = { productId: string; quantity: number }[];

export interface Line {
  productId: string;
  name: string;
  quantity: number;
  totalCents: number;
}

export interface Order {
  id: string;
  customerId: string;
  recipient: string;
  address: string;
  lines: Line[];
  totalCents: number;
  note: string | null;
  removePackaging: boolean;
  chargeId: string;
  paid: boolean;
}
