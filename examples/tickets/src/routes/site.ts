import { Router } from "express";
import { findBooking, holdSeats, payBooking } from "../bookings.ts";
import { findConcert, listConcerts } from "../concerts.ts";
import { authenticate } from "../customers.ts";
import { route } from "../http/requests.ts";
import { sendPage } from "../http/send-page.tsx";
import { customerOf, startSession } from "../http/session.ts";

export const site = Router();

site.get(
  "/",
  route(async (_request, response) => {
    sendPage(response, { name: "programme", concerts: await listConcerts() });
  }),
);

site.get("/login", (_request, response) => sendPage(response, { name: "login" }));

site.post(
  "/login",
  route(async (request, response) => {
    startSession(response, await authenticate(String(request.body.email), String(request.body.password)));
    response.redirect(303, "/");
  }),
);

site.get(
  "/concerts/:slug",
  route<{ slug: string }>(async (request, response) => {
    sendPage(response, { name: "concert", concert: await findConcert(request.params.slug) });
  }),
);

site.post(
  "/bookings",
  route(async (request, response) => {
    const { id } = await holdSeats(customerOf(response), request.body);
    response.redirect(303, `/bookings/${id}`);
  }),
);

site.get(
  "/bookings/:id",
  route<{ id: string }>(async (request, response) => {
    sendPage(response, { name: "booking", booking: await findBooking(customerOf(response), request.params.id) });
  }),
);

site.post(
  "/bookings/:id/payment",
  route<{ id: string }>(async (request, response) => {
    const { id } = await payBooking(customerOf(response), request.params.id);
    response.redirect(303, `/bookings/${id}`);
  }),
);
