import type { Booking } from "../model.ts";
import { formatCents } from "../money.ts";
import { Form } from "./form.tsx";

const headings = { held: "To pay", paid: "Paid", cancelled: "Cancelled" };

export function BookingPage({ booking }: { booking: Booking }) {
  return (
    <section className="card narrow">
      <h1>{`${headings[booking.status]} ${formatCents(booking.totalCents)}`}</h1>
      <dl>
        <dt>Name</dt>
        <dd>{booking.contact.name}</dd>
        <dt>Seats</dt>
        <dd>{booking.seats}</dd>
        <dt>Booking</dt>
        <dd>
          <code>{booking.id}</code>
        </dd>
        <dt>Made</dt>
        <dd>
          <code>{booking.createdAt}</code>
        </dd>
      </dl>
      {booking.payment && (
        <p className="ticket">
          Show this at the door <code>{booking.payment.doorToken}</code>
        </p>
      )}
      {booking.status === "held" && (
        <Form action={`/bookings/${booking.id}/payment`}>
          <button type="submit">Pay now</button>
        </Form>
      )}
    </section>
  );
}
