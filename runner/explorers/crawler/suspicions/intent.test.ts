import { createTwoFilesPatch } from "diff";
import { expect, test } from "vitest";
import { Change } from "../../change.ts";
import { newRule, retimed } from "./intent.ts";

const adding = (line) => new Change(createTwoFilesPatch("app.js", "app.js", "start\n", `start\n${line}\n`));

test.each([
  "title: z.string().min(10),",
  "title = StringField(validators=[Length(10)])",
  "age: int = Field(ge=40)",
  'Title string `binding:"min=10"`',
])("%s is a rule that a made-up value may break", (line) => {
  expect(newRule(adding(line))).toBeDefined();
});

test.each(["const page = Math.max(1, asked);", "const { title } = request.query;"])("%s is no rule", (line) => {
  expect(newRule(adding(line))).toBeUndefined();
});

test.each([
  ["setTimeout(() => save(draft), 900);", true],
  ["debounce(() => save(draft), 300);", true],
  ["setTimeout(() => store(draft), 300);", false],
])("a timer of 300 ms that becomes %s is retimed: %s", (line, expected) => {
  const change = new Change(
    createTwoFilesPatch("app.js", "app.js", "setTimeout(() => save(draft), 300);\n", `${line}\n`),
  );
  expect(retimed(change) !== undefined).toBe(expected);
});
