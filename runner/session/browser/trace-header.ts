import type { Page } from "playwright-core";

/**
 * Adds `traceparent` to a page's requests to the app. Playwright's own ways would change what the app sees: an extra
 * header makes the browser ask for CORS permission, and a route answers such questions in the app's place.
 */
export async function sendTraceparent(page: Page, current: () => string): Promise<void> {
  const session = await page.context().newCDPSession(page);
  session.on("Fetch.requestPaused", ({ requestId, request }) => {
    const headers = Object.entries({ ...request.headers, traceparent: current() }).map(([name, value]) => ({
      name,
      value,
    }));
    // The request may have been cancelled meanwhile.
    session.send("Fetch.continueRequest", { requestId, headers }).catch(() => {});
  });
  const kinds = ["Document", "XHR"] as const;
  await session.send("Fetch.enable", {
    patterns: kinds.map((resourceType) => ({ urlPattern: "http://localhost:*", resourceType })),
  });
}
