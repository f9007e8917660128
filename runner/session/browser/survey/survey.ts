import type { Page } from "playwright-core";
import { z } from "zod";
import { recorderKey } from "../recorder.ts";
import { eventsOf, groupOf, kindOf } from "./classify.ts";
import { listControls } from "./list-controls.ts";
import { hoverBound, listGestures } from "./list-gestures.ts";
import { nameOf, selectorOf } from "./naming.ts";
import { reachability } from "./reachability.ts";

const text = z.string().max(2000);

const controlSchema = z.object({
  /** An `area` is any other element that reacts to a click. */
  kind: z.enum(["link", "button", "area", "text", "select", "checkbox", "radio", "file"]),
  /** Its accessible name, as far as that is easy to tell. */
  name: text,
  /** A step that gives this name would find this element, and no other before it. */
  ownsName: z.boolean(),
  /** Matches this element alone. */
  selector: text,
  testId: text,
  /** Its `name` or `id`: what the source calls it. */
  key: text,
  /** An input's type, `editable` for other text that can be edited, or else the tag. */
  type: text,
  /** Fields and the buttons that send them share a group. Empty for a control that stands alone. */
  group: text,
  isInForm: z.boolean(),
  /** Where a link leads. */
  href: text,
  value: text,
  isChecked: z.boolean(),
  isRequired: z.boolean(),
  /** It may be enabled once the fields of its group are filled. */
  isDisabled: z.boolean(),
  options: z.array(text).max(30),
  limits: z.object({ min: text, max: text, minlength: text, maxlength: text, accept: text, placeholder: text }),
});
export type Control = z.infer<typeof controlSchema>;

const spotSchema = controlSchema.pick({ name: true, selector: true });
export type Spot = z.infer<typeof spotSchema>;

/** Something other than a click that the page seems to answer. */
const gestureSchema = z.object({
  kind: z.enum(["hover", "doubleClick", "drag"]),
  at: spotSchema,
  to: spotSchema.optional(),
});
export type Gesture = z.infer<typeof gestureSchema>;

const surveySchema = z.object({
  controls: z.array(controlSchema).max(400),
  gestures: z.array(gestureSchema).max(50),
  hearsKeys: z.boolean(),
  /** Something lies over the page. */
  isCovered: z.boolean(),
  /** It shows a picture, a drawing or another page. */
  hasMedia: z.boolean(),
});
export type Survey = z.infer<typeof surveySchema>;

const helpers = { eventsOf, groupOf, hoverBound, kindOf, listGestures, nameOf, reachability, selectorOf };
export type Helpers = typeof helpers;

// Functions reach a page as source, without their imports, so the helpers travel as an argument.
const helperSource = Object.entries(helpers).map(([name, helper]) => `${name}: ${helper}`);
const script = `(${listControls})({ ${helperSource.join(", ")} }, window[Symbol.for("${recorderKey}")])`;

/** The controls that a person could use now. Nothing while the page is being replaced. */
export async function takeSurvey(page: Page): Promise<Survey | undefined> {
  return surveySchema.safeParse(await page.evaluate(script).catch(() => undefined)).data;
}
