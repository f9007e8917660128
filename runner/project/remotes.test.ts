import { expect, test } from "vitest";
import { webUrlOf } from "./remotes.ts";

test.for([
  ["git@github.com:acme/store.git", "https://github.com/acme/store.git"],
  ["ssh://git@git.example:2222/acme/store", "https://git.example/acme/store"],
  ["https://ada:secret@git.example:8443/acme/store", "https://git.example:8443/acme/store"],
  ["/srv/git/store", undefined],
  ["file:///srv/git/store", undefined],
])("the remote %s is the repository %s", ([remote = "", url]) => {
  expect(webUrlOf(remote)).toBe(url);
});
