import type { Concert } from "../model.ts";
import { formatCents } from "../money.ts";

export function ProgrammePage({ concerts }: { concerts: Concert[] }) {
  return (
    <>
      <h1>This season</h1>
      <ul className="programme">
        {concerts.map((concert) => (
          <li className="card" key={concert.id} id={concert.id}>
            <p className="date">{concert.date}</p>
            <h2>
              <a href={`/concerts/${concert.slug}`}>{concert.artist}</a>
            </h2>
            <p>{concert.blurb}</p>
            <p className="quiet">
              {formatCents(concert.priceCents)} · {concert.seatsLeft} seats left
            </p>
          </li>
        ))}
      </ul>
    </>
  );
}
