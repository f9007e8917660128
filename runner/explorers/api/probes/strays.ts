import type { Tour } from "../../explorer.ts";

const addresses = ["/", "/no-such-page", "/%00", "/%E0%A4%A", "/%E6%9D%B1%E4%BA%AC", "/a%2Fb"];

/** What any server is sent sooner or later. One that serves files, or routes by hand, may name no route at all. */
export async function sendStrays(tour: Tour): Promise<void> {
  for (const address of addresses) {
    if (!tour.hasTimeLeft()) return;
    tour.begin(`send GET ${address}`);
    await tour.perform({ request: `GET ${address}` });
  }
}
