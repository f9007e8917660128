import type { Booking, Concert } from "../model.ts";
import { BookingPage } from "./booking.tsx";
import { ConcertPage } from "./concert.tsx";
import { CsrfToken } from "./form.tsx";
import { LoginPage } from "./login.tsx";
import { ProgrammePage } from "./programme.tsx";

export type Page =
  | { name: "programme"; concerts: Concert[] }
  | { name: "concert"; concert: Concert }
  | { name: "booking"; booking: Booking }
  | { name: "login" }
  | { name: "problem"; message: string };

export interface AppProps {
  page: Page;
  customerName?: string;
  csrfToken: string;
  requestId: string;
  renderedAt: string;
}

export function App({ page, customerName, csrfToken, requestId, renderedAt }: AppProps) {
  return (
    <CsrfToken value={csrfToken}>
      <header>
        <a className="brand" href="/">
          The Lantern
        </a>
        {customerName ? <span>{customerName}</span> : <a href="/login">Your account</a>}
      </header>
      <main>
        {page.name === "programme" && <ProgrammePage concerts={page.concerts} />}
        {page.name === "concert" && <ConcertPage concert={page.concert} />}
        {page.name === "booking" && <BookingPage booking={page.booking} />}
        {page.name === "login" && <LoginPage />}
        {page.name === "problem" && <h1>{page.message}</h1>}
      </main>
      <footer>
        Served <code>{renderedAt}</code> as request <code>{requestId}</code>
      </footer>
    </CsrfToken>
  );
}
