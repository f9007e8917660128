import type { SideRole } from "../../../crds/report.ts";
import type { RequestStep, StartStep } from "../../../crds/step.ts";
import { parseJson } from "../../../lib/json.ts";
import type { Reply } from "../../session/observation.ts";
import { kindOfValue } from "./arguments.ts";
import { type Command, preparations } from "./command.ts";
import { raise } from "./doubts.ts";
import { argumentsFor } from "./examples.ts";
import { intentFor } from "./intent.ts";
import { newPhraseIn } from "./messages.ts";
import { optionsOf, type Setting, settingsOf } from "./settings.ts";
import { quote, splitLine } from "./shell.ts";
import { nameOf, type Subject } from "./subject.ts";
import { isOnlyOn, type Topic, topicOf } from "./topic.ts";

const maxStarts = 10;
/** After one of these the server would not be found where it was. */
const moves = /ssl|tls|https|cert|key|daemon|detach|background|listen|^-[a-zA-Z]$/;
const volatileHeader = /^(date|etag|last-modified|expires|content-length|connection|keep-alive|transfer-encoding)$/;

/** How the service's start command calls the program, if it does. More arguments can follow `prefix`. */
export function serverCall({ service, program, texts, topics }: Subject): { prefix: string; topic: Topic } | undefined {
  const start = service.listens ? (service.commands.start ?? "") : "";
  const [, manager, script = ""] = /^(npm|pnpm|yarn) (?:run )?([\w:-]+)$/.exec(start) ?? [];
  const { scripts } = Object(parseJson(texts.get("package.json") ?? ""));
  const tokens = splitLine(manager ? String(scripts?.[script] ?? "").slice(0, 1000) : start) ?? [];
  const words = tokens.slice(tokens.findLastIndex(({ isOperator }) => isOperator) + 1).map(({ text }) => text);
  const args = argumentsFor(program, words);
  return args && { prefix: manager === "npm" ? `${start} --` : start, topic: topicOf(topics, { args }) };
}

export const isServerCall = (subject: Subject, command: Command): boolean =>
  serverCall(subject)?.topic === topicOf(subject.topics, command);

interface Visit {
  start: StartStep;
  /** Why a side's server did not start. */
  problem: Partial<Record<SideRole, string>>;
  replies: Partial<Record<SideRole, Reply>>[];
}

/** Starts the server with each of its options, the nearest to the change first, and asks it for a few things. */
export async function probeServer(subject: Subject): Promise<void> {
  const call = serverCall(subject);
  if (!call) return;
  const { tour, ground, program, topics } = subject;
  const requests = requestsFor(subject);
  const visit = async (setting: Setting): Promise<Visit> => {
    const start = {
      start: [call.prefix, ...setting.args.map(quote)].join(" "),
      ...(program.service && { service: program.service }),
    };
    tour.begin(`start ${[nameOf(subject, call.topic), ...setting.args].join(" ")}`);
    for (const step of preparations(program, setting)) await tour.perform(step);
    const { base, head, isFatal } = await tour.perform(start);
    const replies: Visit["replies"] = [];
    for (const request of head.blocked || isFatal ? [] : requests) {
      const seen = await tour.perform(request);
      if (seen.isFatal) break;
      replies.push({ base: seen.base.replies?.[0], head: seen.head.replies?.[0] });
    }
    return { start, problem: { base: base.blocked, head: head.blocked }, replies };
  };

  const plain = await visit({ args: [] });
  const settings = optionsOf(subject, call.topic)
    .filter(({ option }) => kindOfValue(option) !== "address" && !moves.test(option.name))
    .flatMap(({ option }) => settingsOf(subject, call.topic, option, ground.random.word()).slice(0, 1));
  for (const setting of settings.slice(0, maxStarts)) {
    if (!tour.hasTimeLeft()) break;
    const varied = await visit(setting);
    const command = { args: [...call.topic.path, ...setting.args] };
    if (varied.problem.base || isOnlyOn("head", topics, command)) continue;
    const name = `${nameOf(subject, call.topic)} ${setting.args[0]}`;
    const steps = [...preparations(program, setting), varied.start];
    const phrase = newPhraseIn(varied.problem.head ?? "", "", ground.change);
    const intent = phrase ? `the change adds "${phrase}"` : intentFor(subject, command);
    if (varied.problem.head)
      raise(subject, { kind: "fails", cause: name, title: `${name} no longer starts`, steps, intent });
    const lost = requests.flatMap(
      (request, index) => lostEffect(request, plain.replies[index], varied.replies[index]) ?? [],
    );
    const hasEffect = requests.some(
      (_, index) => outline(plain.replies[index]?.head) !== outline(varied.replies[index]?.head),
    );
    if (lost[0] && !hasEffect) {
      raise(subject, {
        kind: "inert",
        cause: name,
        title: `${name} no longer has any effect`,
        steps: [...steps, lost[0]],
        intent,
      });
    }
  }
}

const headersOf = (reply: Reply) => Object.keys(reply.headers).filter((name) => !volatileHeader.test(name));
const outline = (reply?: Reply) => JSON.stringify(reply && [reply.status, headersOf(reply).sort()]);

/** The request, expecting the status or the header that the option gave it on base. */
function lostEffect(
  request: RequestStep,
  plain: Visit["replies"][number] = {},
  varied = plain,
): RequestStep | undefined {
  if (!plain.base || !varied.base || outline(plain.base) !== outline(plain.head)) return undefined;
  if (varied.base.status !== plain.base.status) return { ...request, expect: { status: varied.base.status } };
  const header = headersOf(varied.base).find((name) => !plain.base?.headers[name]);
  return header ? { ...request, save: { header: `headers.${header}` } } : undefined;
}

function requestsFor({ program, texts }: Subject): RequestStep[] {
  const file = [...texts.keys()].find((path) => /^[\w/-]+\.(html|css|txt|md)$/.test(path));
  const paths = ["/", "/no-such-page", ...(file ? [`/${file.replace(/^(public|static|www)\//, "")}`] : [])];
  const headers = { origin: "https://example.com", "accept-encoding": "gzip" };
  return [...paths.map((path) => `GET ${path}`), "HEAD /", "OPTIONS /"].map((request) => ({
    request,
    headers,
    ...(program.service && { service: program.service }),
  }));
}
