import type { Explorer } from "../explorer.ts";
import { weightOfCommand } from "../impacted.ts";
import { findBaselines } from "./baselines.ts";
import { probeDecoys } from "./decoys.ts";
import { followDocs } from "./documented.ts";
import { adoptHiddenOptions } from "./hidden-options.ts";
import { probeInverses } from "./inverses.ts";
import { type Survey, surveyOptions } from "./options.ts";
import { judge } from "./regressions.ts";
import { mayReveal } from "./restraint.ts";
import { altersData, probeSavedData } from "./saved-data.ts";
import { probeServer, serverCall } from "./server.ts";
import { probeSeveralValues } from "./several-values.ts";
import { type Subject, study } from "./subject.ts";
import type { Topic } from "./topic.ts";
import { probeVariations } from "./variations.ts";

const maxPrograms = 4;

export const probeCommands: Explorer = async (tour, ground) => {
  const programs = ground.services.head
    .flatMap((service) => Object.entries(service.programs).map(([name, launcher]) => ({ service, name, launcher })))
    .filter(({ name }) => !/kill|shutdown|reboot/.test(name))
    .map((entry) => ({
      ...entry,
      nearness:
        ground.change.nearness(`${entry.name} ${entry.launcher}`) + 4 * weightOfCommand(ground.impact, [entry.name]),
    }))
    .sort((a, b) => b.nearness - a.nearness);
  for (const [index, { service, name }] of programs.entries()) {
    if (index < maxPrograms && tour.hasTimeLeft()) {
      await probeProgram(await study(tour, ground, service, name));
    } else tour.missed("budget", name, "The program was not tried");
  }
};

/** In order of value, since time may run out. */
async function probeProgram(subject: Subject): Promise<void> {
  const { prober, help } = subject;
  if (help) judge(subject, help);
  const documented = await followDocs(subject);
  const { steps, word } = await probeSavedData(subject);

  prober.startFrom(steps);
  const surveys: Survey[] = [];
  for (const topic of topicsToProbe(subject)) {
    const footing = { topic, word, baselines: await findBaselines(subject, topic, documented, word) };
    if (surveys.length === 0) await adoptHiddenOptions(subject, footing);
    surveys.push(await surveyOptions(subject, footing));
    await probeSeveralValues(subject, footing);
    if (altersData(topic)) prober.startFrom(steps);
  }
  await probeInverses(subject, surveys);
  await probeDecoys(subject, [...documented, ...surveys.flatMap(({ baselines }) => baselines)]);
  await probeServer(subject);

  prober.startFrom(steps);
  await probeVariations(subject, surveys);
}

/** Those that do something themselves, the nearest to the change first. */
function topicsToProbe(subject: Subject): Topic[] {
  const { topics, ground } = subject;
  const served = serverCall(subject)?.topic;
  const isGroup = (topic: Topic) =>
    topic.head?.operands.length === 0 &&
    topics.some(({ path }) => path.slice(0, -1).join() === topic.path.join() && path.length > 0);
  const nearness = ({ path }: Topic) =>
    ground.change.nearness(path.join(" ")) + 4 * weightOfCommand(ground.impact, path);
  return topics
    .filter((topic) => topic.head && topic !== served && !isGroup(topic))
    .filter(({ base, path, description }) => base || !mayReveal(path.join(" "), description))
    .sort((a, b) => nearness(b) - nearness(a));
}
