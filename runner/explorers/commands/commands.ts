import type { Explorer } from "../explorer.ts";
import { findBaselines } from "./baselines.ts";
import { probeDecoys } from "./decoys.ts";
import { followDocs } from "./documented.ts";
import { inputVariations, operandVariations, type Variation } from "./inputs.ts";
import { inTurns } from "./lists.ts";
import { applied, type Footing, mayReveal, optionsOf, optionVariations, probeOption, settingsOf } from "./options.ts";
import { judge, tryCommand } from "./regressions.ts";
import { altersData, probeSavedData } from "./saved-data.ts";
import { probeServer, serverCall } from "./server.ts";
import { type Subject, study } from "./subject.ts";
import type { Topic } from "./topic.ts";

const maxPrograms = 4;
const maxOptions = 20;
/** Each variation that runs changed lines for the first time earns more. */
const variationBudget = { first: 70, earned: 10 };

export const probeCommands: Explorer = async (tour, ground) => {
  const programs = ground.services.head
    .flatMap((service) => Object.entries(service.programs).map(([name, launcher]) => ({ service, name, launcher })))
    .filter(({ name }) => !/kill|shutdown|reboot/.test(name))
    .map((entry) => ({ ...entry, nearness: ground.change.nearness(`${entry.name} ${entry.launcher}`) }))
    .sort((a, b) => b.nearness - a.nearness);
  for (const [index, { service, name }] of programs.entries()) {
    if (index < maxPrograms && tour.hasTimeLeft()) {
      await probeProgram(await study(tour, ground, service, name));
    } else tour.missed("budget", name, "The program was not tried");
  }
};

/** In order of value, since time may run out. */
async function probeProgram(subject: Subject): Promise<void> {
  const { tour, prober, help } = subject;
  if (help) judge(subject, help);
  const documented = await followDocs(subject);
  const { steps, word } = await probeSavedData(subject);

  prober.startFrom(steps);
  const footings: Footing[] = [];
  const variations: Variation[][] = [];
  for (const topic of topicsToProbe(subject)) {
    const footing = { topic, word, baselines: await findBaselines(subject, topic, documented, word) };
    footings.push(footing);
    variations.push(...(await probeOptions(subject, footing)));
    if (altersData(topic)) prober.startFrom(steps);
  }
  await probeDecoys(subject, [...documented, ...footings.flatMap(({ baselines }) => baselines)]);
  await probeServer(subject);

  prober.startFrom(steps);
  let budget = variationBudget.first;
  for (const { command, isOdd } of inTurns(variations)) {
    if (budget === 0 || !tour.hasTimeLeft()) break;
    const { reachedMore } = await tryCommand(subject, command, { isOdd, isGuess: true });
    budget += reachedMore ? variationBudget.earned : -1;
  }
}

/** Those that do something themselves, the nearest to the change first. */
function topicsToProbe(subject: Subject): Topic[] {
  const { topics, ground } = subject;
  const served = serverCall(subject)?.topic;
  const isGroup = (topic: Topic) =>
    topic.head?.operands.length === 0 &&
    topics.some(({ path }) => path.slice(0, -1).join() === topic.path.join() && path.length > 0);
  return topics
    .filter((topic) => topic.head && topic !== served && !isGroup(topic))
    .filter(({ base, path, description }) => base || !mayReveal(path.join(" "), description))
    .sort((a, b) => ground.change.nearness(b.path.join(" ")) - ground.change.nearness(a.path.join(" ")));
}

/** Tries each option once, and returns what else is worth trying with the topic, the most promising list first. */
async function probeOptions(subject: Subject, footing: Footing): Promise<Variation[][]> {
  const { topic, baselines, word } = footing;
  const [first] = baselines;
  if (!first) return [];
  const lists = [
    ...baselines.slice(0, 2).map(({ command }) => inputVariations(command, subject.samples)),
    operandVariations(first.command, topic),
  ];
  for (const { option, nearness } of optionsOf(subject, topic).slice(0, maxOptions)) {
    const reachedMore = await probeOption(subject, footing, option);
    const variations = optionVariations(subject, footing, option);
    const [setting] = settingsOf(subject, topic, option, word);
    if (setting && (reachedMore || nearness >= 2)) {
      lists.unshift(variations, inputVariations(applied(topic, first.command, setting), subject.samples));
    } else lists.push(variations);
  }
  return lists;
}
