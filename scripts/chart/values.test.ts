import { expect, test } from "vitest";
import { z } from "zod";
import { formatPage } from "../reference/markdown.ts";
import { defaultsOf, publishedSchema } from "./published.ts";
import { helmValuesPage } from "./reference.ts";
import { describeValues } from "./values.ts";

const schema = z.toJSONSchema(
  z.strictObject({
    store: z.strictObject({
      hosts: z.array(z.strictObject({ name: z.string() })),
      secret: z.strictObject({ name: z.string(), key: z.string() }),
      limits: z.strictObject({ cpu: z.int().min(1), disk: z.string().optional() }),
    }),
    level: z.enum(["low", "high"]),
  }),
);

const text = `# Where things go.
store:
  # Such as *.example | <none>.
  #   - name: a.example
  # See docs/storage.md#hosts.
  hosts: []
  # An existing Secret.
  secret:
    name: ""
    key: token
  # The most.
  limits: { cpu: 2, disk: 1Gi }

# How loud.
level: low
`;
const chart = describeValues(text, schema);

test("the reference has each key's type, default and comment, with the comment's text kept as text", async () => {
  const page = (await formatPage("docs/helm-values.md", helmValuesPage(chart))).replace(/ +/g, " ");
  expect(page).toContain("| `level` | `low` or `high` | `low` | How loud. |");
  expect(page).toContain("## store\n\nWhere things go.");
  expect(page).toContain("Such as \\*.example \\| \\<none>. See [storage.md](storage.md#hosts). |");
  expect(page).toContain('| `store.secret` | `{ name, key }` | `{ name: "", key: token }` | An existing Secret. |');
  expect(page).toContain("```yaml\nstore:\n hosts:\n - name: a.example\n```");
});

test("the published schema has the comments, and requires only what has no default", () => {
  const { required, properties } = publishedSchema(chart);
  expect(required).toBeUndefined();
  expect(properties).toMatchObject({
    level: { description: "How loud." },
    store: { required: undefined, properties: { hosts: { items: { required: ["name"] } } } },
  });
  expect(Object.keys(defaultsOf(chart))).toEqual([
    "store.hosts",
    "store.secret.name",
    "store.secret.key",
    "store.limits.cpu",
    "level",
  ]);
});

test.for([
  ["# How loud.\n", "", "level needs a comment"],
  ["# How loud.\n", "# How loud.\n\n", "level needs a comment"],
  ["  # The most.\n", "", "store.limits needs a comment"],
  ['    name: ""', '    # Its name.\n    name: ""', "store.secret.key needs a comment"],
  ["{ cpu: 2, disk: 1Gi }", "\n    cpu: 2\n    disk: 1Gi", "store.limits.cpu needs a comment"],
  ["level: low", "levle: low", /level needs a default.*levle is not in/s],
] as const)("generation fails when %j becomes %j", ([from, to, complaint]) => {
  expect(() => describeValues(text.replace(from, to), schema)).toThrow(complaint);
});
