import { useState } from "react";
import type { Concert } from "../model.ts";
import { formatCents } from "../money.ts";
import { Form } from "./form.tsx";

export function ConcertPage({ concert }: { concert: Concert }) {
  const [seats, setSeats] = useState(1);
  const mostSeats = Math.min(6, concert.seatsLeft);
  return (
    <section className="card narrow">
      <p className="date">{concert.date}</p>
      <h1>{concert.artist}</h1>
      <p>{concert.blurb}</p>
      <Form action="/bookings">
        <input type="hidden" name="concert" value={concert.slug} />
        <input type="hidden" name="seats" value={seats} />
        <div className="stepper">
          <button type="button" aria-label="Remove a seat" disabled={seats <= 1} onClick={() => setSeats(seats - 1)}>
            −
          </button>
          <output>{`${seats} ${seats === 1 ? "seat" : "seats"} for ${formatCents(seats * concert.priceCents)}`}</output>
          <button
            type="button"
            aria-label="Add a seat"
            disabled={seats >= mostSeats}
            onClick={() => setSeats(seats + 1)}
          >
            +
          </button>
        </div>
        <label>
          Note for the door <input name="note" />
        </label>
        <button type="submit">Hold seats</button>
      </Form>
      <p className="quiet">
        Seats counted <code>{concert.updatedAt}</code>
      </p>
    </section>
  );
}
