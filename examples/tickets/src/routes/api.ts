import { Router } from "express";
import { cancelBooking, findBooking, holdSeats, payBooking } from "../bookings.ts";
import { countSeatsLeft, findConcert, listConcerts } from "../concerts.ts";
import { contactFor } from "../customers.ts";
import { route, sendJson } from "../http/requests.ts";
import { customerOf, sessionOf } from "../http/session.ts";
import { findPromo } from "../promos.ts";
import { joinWaitlist } from "../waitlist.ts";

export const api = Router();

api.get("/session", (_request, response) => {
  const { csrfToken, startedAt, customer } = sessionOf(response);
  sendJson(response, 200, { csrfToken, startedAt, customerId: customer?.id ?? null });
});

api.get(
  "/concerts",
  route(async (_request, response) => {
    sendJson(response, 200, { concerts: await listConcerts() });
  }),
);

api.get(
  "/concerts/:slug/seats",
  route<{ slug: string }>(async (request, response) => {
    const { id } = await findConcert(request.params.slug);
    sendJson(response, 200, { concertId: id, seatsLeft: await countSeatsLeft(id) });
  }),
);

api.get(
  "/promos",
  route(async (request, response) => {
    sendJson(response, 200, await findPromo(String(request.query.code)));
  }),
);

api.post(
  "/waitlist",
  route(async (request, response) => {
    const contact = contactFor(customerOf(response), request.body.contact);
    sendJson(response, 201, await joinWaitlist(request.body.concert, contact));
  }),
);

api.post(
  "/bookings",
  route(async (request, response) => {
    sendJson(response, 201, await holdSeats(customerOf(response), request.body));
  }),
);

api.get(
  "/bookings/:id",
  route<{ id: string }>(async (request, response) => {
    sendJson(response, 200, await findBooking(customerOf(response), request.params.id));
  }),
);

api.post(
  "/bookings/:id/payment",
  route<{ id: string }>(async (request, response) => {
    sendJson(response, 201, await payBooking(customerOf(response), request.params.id));
  }),
);

api.delete(
  "/bookings/:id",
  route<{ id: string }>(async (request, response) => {
    sendJson(response, 200, await cancelBooking(customerOf(response), request.params.id));
  }),
);
