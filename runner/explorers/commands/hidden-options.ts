import type { SideRole } from "../../../crds/report.ts";
import { distinct } from "../../../lib/lists.ts";
import type { Change, ChangedFile } from "../change.ts";
import type { Footing } from "./baselines.ts";
import { isAboutItself } from "./command.ts";
import type { Option } from "./help-options.ts";
import { differ, type Outcome } from "./outcome.ts";
import { isDrastic } from "./restraint.ts";
import { applied, type Setting, settingOf, settingsOf } from "./settings.ts";
import type { Subject } from "./subject.ts";
import type { Topic } from "./topic.ts";

const maxFlags = 8;
const source = /\.([cm]?[jt]s|py|go)$|(^|\/)[^./]+$/;
const parsesArguments = /argv|\bargs?\b|argument|option|\bflags?\b|\bcase\b/i;
const quotedFlag = /(?<=["'`]|, )--[a-z][a-z\d-]{1,30}(?=["'`= ])|(?<=["'])-[A-Za-z](?=["'])/g;

export interface HiddenFlag {
  name: string;
  isNew: boolean;
}

/** What looks like an option in the changed files, and is in no help and no example. The nearest to an edit first. */
export function hiddenFlags(
  topics: Topic[],
  change: Change,
  texts: Record<SideRole, Map<string, string>>,
): HiddenFlag[] {
  const options = topics.flatMap(({ base, head }) => [...(base?.options ?? []), ...(head?.options ?? [])]);
  const known = new Set(options.flatMap(({ flags }) => flags));
  const files = change.files.filter(({ isInert, path }) => !isInert && source.test(path)).slice(0, 50);
  const mentions = files.flatMap((file) => mentionsIn(file, texts.head.get(file.path)));
  const old = new Set(files.flatMap((file) => mentionsIn(file, texts.base.get(file.path))).map(({ name }) => name));
  return distinct(mentions.sort((a, b) => a.distance - b.distance).map(({ name }) => name))
    .filter((name) => !known.has(name) && !isAboutItself(name) && !isDrastic(name))
    .slice(0, maxFlags)
    .map((name) => ({ name, isNew: !old.has(name) }));
}

function mentionsIn({ added, removed }: ChangedFile, text = "") {
  const edits = [...added.slice(0, 200), ...removed.slice(0, 200)].map(({ number }) => number);
  return text.split("\n").flatMap((line, index) => {
    const names = (parsesArguments.test(line) && line.match(quotedFlag)) || [];
    return names.map((name) => ({ name, distance: Math.min(...edits.map((edit) => Math.abs(edit - index - 1))) }));
  });
}

/** Adds to the topic the hidden options that are new, and the old ones that base turns out to take. */
export async function adoptHiddenOptions(subject: Subject, footing: Footing): Promise<void> {
  const { topic, baselines } = footing;
  const [control] = baselines;
  for (const { name, isNew } of subject.hidden) {
    if (!control || !subject.tour.hasTimeLeft()) return;
    const asSwitch = { name, flags: [name], choices: [], description: "", isRequired: false };
    const option = isNew ? asSwitch : await formOnBase(subject, footing, control, asSwitch);
    for (const side of isNew ? (["head"] as const) : (["base", "head"] as const)) {
      const usage = topic[side];
      if (option && usage) topic[side] = { ...usage, options: [...usage.options, option] };
    }
  }
}

/** A switch, or an option for files. Nothing for a flag that the program only passes to another. */
async function formOnBase(subject: Subject, { topic, word }: Footing, control: Outcome, asSwitch: Option) {
  const resultOf = async (setting: Setting) => {
    const manner = { isGuess: true, mayNotEnd: true, isUnderstood: () => false };
    const { base } = await subject.prober.run(applied(topic, control.command, setting), manner);
    return { ...base, hasAnswered: base.code === 0 && base.stdout.trim() !== "" };
  };
  const alone = await resultOf(settingOf(asSwitch));
  if (alone.code === undefined || !differ(alone, control.base)) return undefined;
  if (alone.hasAnswered) return asSwitch;
  const forFiles = { ...asSwitch, placeholder: "files", isList: true };
  for (const setting of settingsOf(subject, topic, forFiles, word).slice(0, 2)) {
    if ((await resultOf(setting)).hasAnswered) return forFiles;
  }
  return alone.code === 0 ? asSwitch : undefined;
}
