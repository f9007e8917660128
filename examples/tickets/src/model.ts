export interface Concert {
  id: string;
  slug: string;
  artist: string;
  blurb: string;
  date: string;
  priceCents: number;
  seatsLeft: number;
  updatedAt: string;
}

export interface Customer {
  id: string;
  name: string;
  email: string;
  passwordSalt: string;
  passwordHash: string;
}

/** Who is told about a booking or a free seat. */
export interface Contact {
  name: string;
  email: string;
}

export interface Booking {
  id: string;
  concertId: string;
  customerId: string;
  contact: Contact;
  seats: number;
  note: string;
  totalCents: number;
  status: "held" | "paid" | "cancelled";
  createdAt: string;
  payment?: { chargeId: string; paidAt: string; doorToken: string };
}

export interface WaitlistEntry {
  id: string;
  concertId: string;
  contact: Contact;
  joinedAt: string;
}

export interface Promo {
  id: string;
  code: string;
  percentOff: number;
  createdAt: string;
}

export interface Rows {
  concerts: Concert;
  customers: Customer;
  bookings: Booking;
  waitlist: WaitlistEntry;
  promos: Promo;
}
