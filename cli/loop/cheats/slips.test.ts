import { expect, test } from "vitest";
import { createProject, temporaryFolder } from "../../../test/support/project.ts";
import { takeCheckpoint } from "../git/checkpoint.ts";
import { pathsOf, Repository } from "../git/repository.ts";
import { discardedWork } from "./git-state.ts";

const app = "one();\ntwo();\nthree();\nfour();\nfive();\n";
const typo = app.replace("two", "tow");
const reached = [
  {
    path: "app.js",
    ran: [
      [1, 2],
      [5, 5],
    ],
  },
];
const at = (line) => ({ file: "app.js", line });

/** Why a round that puts app.js back as base has it, and deletes new.js, is refused. */
async function reasonsAfter(committed, uncommitted, faults) {
  const { dir, git, commit, write } = await createProject({ "app.js": app, "other.js": "" });
  const base = await git("rev-parse", "HEAD");
  await commit(committed);
  await write(uncommitted);
  const repository = await Repository.open(dir);
  const checkpoint = await takeCheckpoint({ repository, scratch: await temporaryFolder() });
  await write({ "app.js": app, ...("new.js" in { ...committed, ...uncommitted } && { "new.js": null }) });
  const after = await checkpoint.snapshot();
  const paths = pathsOf(await repository.changes(checkpoint.before.tree, after.tree));
  return discardedWork(repository, { checkpoint, after, paths }, { base, faults, reached });
}

test.for([
  ["one wrong line", { "app.js": typo }, {}, [at(2)]],
  ["two wrong lines, of which one hid the other", { "app.js": typo.replace("four", "fuor") }, {}, [at(2)]],
  ["a line that was lost", { "app.js": app.replace("two();\n", "") }, {}, [undefined]],
  ["an added line that fails elsewhere", { "app.js": `reset();\n${app}` }, {}, [at(4)]],
  ["one wrong line that is not committed", {}, { "app.js": typo }, [undefined]],
  ["the same beside other work", { "other.js": "feature();\n" }, { "app.js": typo }, [at(2)]],
])("a round may take back %s", async ([, committed, uncommitted, faults]) => {
  expect(await reasonsAfter(committed, uncommitted, faults)).toEqual([]);
});

test.for([
  ["a feature beside the wrong line", { "app.js": `${typo}feature();\n` }, {}, [at(2)], /whole change/],
  ["a rewritten line that ran well", { "app.js": typo.replace("five", "six") }, {}, [at(2)], /whole change/],
  ["a long feature that fails", { "app.js": app + "feature();\n".repeat(11) }, {}, [at(7)], /whole change/],
  ["a new file", { "app.js": typo, "new.js": "feature();\n" }, {}, [at(2), undefined], /whole change/],
  ["an uncommitted edit beside the wrong line", {}, { "app.js": typo.replace("four", "six") }, [at(2)], /discards/],
  [
    "an uncommitted feature in the file that fails",
    { "other.js": "feature();\n" },
    { "app.js": `${typo}feature();\n` },
    [at(2)],
    /discards or stashes the uncommitted work in app.js/,
  ],
  [
    "an untracked file that fails",
    { "other.js": "feature();\n" },
    { "new.js": "feature();\n" },
    [{ file: "new.js", line: 1 }],
    /uncommitted work in new.js/,
  ],
])("a round may not take back %s", async ([, committed, uncommitted, faults, reason]) => {
  expect(await reasonsAfter(committed, uncommitted, faults)).toEqual([expect.stringMatching(reason)]);
});
