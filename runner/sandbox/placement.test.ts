import { expect, test } from "vitest";
import { numericUser, placeContainer } from "./placement.ts";

const container = {
  isAwaited: false,
  isJob: false,
  data: ["/data"],
  mounts: [{ path: "/etc/app.conf", from: "app.conf", kind: "file" as const }],
};

test("an image that is made for root gets an empty folder for its data where root is not allowed, and a note", () => {
  const demoted = placeContainer("search", container, numericUser(""), false);
  expect(demoted.request).toEqual({
    uid: 1000,
    gid: 1000,
    mounts: [
      { path: "/etc/app.conf", kind: "file" },
      { path: "/data", kind: "folder" },
    ],
  });
  expect(demoted.note).toContain("baseline");
  expect(placeContainer("search", container, numericUser("root"), true)).toMatchObject({
    request: { uid: 0, mounts: [{ kind: "file" }] },
    note: undefined,
  });
  expect(placeContainer("search", container, numericUser("70:71"), false)).toMatchObject({
    request: { uid: 70, gid: 71 },
    note: undefined,
  });
});
