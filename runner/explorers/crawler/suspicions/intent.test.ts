import { createTwoFilesPatch } from "diff";
import { expect, test } from "vitest";
import { Change } from "../../change.ts";
import { newRule } from "./intent.ts";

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
