import { kindOfValue } from "./arguments.ts";
import type { Footing } from "./baselines.ts";
import { flagsIn } from "./command.ts";
import type { Option } from "./help-options.ts";
import { type Inertia, raiseInert } from "./inert.ts";
import { differ, type Outcome } from "./outcome.ts";
import { tryCommand } from "./regressions.ts";
import { applied, optionsOf, type Setting, settingsOf } from "./settings.ts";
import { nameOf, type Subject } from "./subject.ts";

const maxOptions = 20;
const maxChoices = 6;
const maxValues = 3;
const maxTries = 4;

/** A switch, an option with a value, or one choice of an option, and how the calls with it went. */
export interface Feature {
  option: Option;
  /** Such as `--sort`, or `--format json` for a choice. */
  name: string;
  outcomes: Outcome[];
  isNearChange: boolean;
}

export interface Survey extends Footing {
  features: Feature[];
}

/** Tries each option, and raises any that made a difference on base and makes none on head. */
export async function surveyOptions(subject: Subject, footing: Footing): Promise<Survey> {
  const features: Feature[] = [];
  for (const { option, nearness } of optionsOf(subject, footing.topic).slice(0, maxOptions)) {
    const settings = settingsOf(subject, footing.topic, option, footing.word);
    const groups =
      option.choices.length > 0
        ? settings.slice(0, maxChoices).map((setting) => ({ name: setting.args.join(" "), settings: [setting] }))
        : [{ name: option.name, settings: settings.slice(0, maxValues) }];
    for (const { name, settings } of groups) {
      const { outcomes, inertia } = await tryFeature(subject, footing, option, settings);
      if (inertia)
        await raiseInert(subject, name, `${nameOf(subject, footing.topic)} ${name} no longer has any effect`, inertia);
      const isNearChange = nearness >= 2 || outcomes.some(({ reachedMore }) => reachedMore);
      features.push({ option, name, outcomes, isNearChange });
      if (outcomes.some(isCutShort)) break;
    }
  }
  return { ...footing, features };
}

const isCutShort = ({ base, head }: Outcome) => base.code === undefined || head.code === undefined;

/** Goes on until a call shows that the feature has an effect on head. */
async function tryFeature(subject: Subject, { topic, baselines }: Footing, option: Option, settings: Setting[]) {
  const kind = kindOfValue(option);
  const trial = { isGuess: Boolean(option.placeholder) && kind !== "choice", watchesFiles: kind === "output" };
  const tries = baselines
    .filter(({ command }) => !flagsIn(command).some((flag) => option.flags.includes(flag)))
    .flatMap((control) => settings.map((setting) => ({ control, setting })));
  const outcomes: Outcome[] = [];
  let inertia: Inertia | undefined;
  for (const { control, setting } of tries.slice(0, maxTries)) {
    if (!subject.tour.hasTimeLeft()) return { outcomes };
    const outcome = await tryCommand(subject, applied(topic, control.command, setting), trial);
    outcomes.push(outcome);
    if (isCutShort(outcome)) return { outcomes };
    if (outcome.head.code !== 0) continue;
    if (differ(control.head, outcome.head)) return { outcomes };
    if (outcome.base.code === 0 && differ(control.base, outcome.base)) inertia ??= { control, outcome };
  }
  return { outcomes, inertia };
}
