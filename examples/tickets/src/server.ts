import express from "express";
import { answerError, answerUnhandledRejection, sendJson, trackRequest } from "./http/requests.ts";
import { checkCsrfToken, loadSession } from "./http/session.ts";
import { log } from "./log.ts";
import { Refusal } from "./refusal.ts";
import { api } from "./routes/api.ts";
import { site } from "./routes/site.ts";

const port = Number(process.env.PORT ?? 3000);
const app = express();

app.use(express.static("public"));
app.use("/assets", express.static("dist/assets"));
app.use(express.json(), express.urlencoded({ extended: false }), trackRequest);
app.get("/healthz", (_request, response) => sendJson(response, 200, { ok: true }));
app.use(loadSession, checkCsrfToken);
app.use("/api", api);
app.use(site);
app.use((_request, _response, next) => next(new Refusal(404, "There is no such page.")));
app.use(answerError);

process.on("unhandledRejection", answerUnhandledRejection);

app.listen(port, "127.0.0.1", () => {
  log(`The Lantern is open at http://localhost:${port}`);
});
