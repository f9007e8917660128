import { subscribe } from "node:diagnostics_channel";
import { basename, join } from "node:path";
import { BroadcastChannel, isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { probeFolders } from "../../supervisor/probe-folder.ts";
import { answerKey, type ListenerData, listen } from "./listener.ts";
import type { Question } from "./protocol.ts";
import { Recorder } from "./recorder.ts";

// Preloaded into every Node process and thread of a service. Whatever goes wrong here, the app must not notice.

const packageManager = /^(npm|npx|pnpm|pnpx|yarn|yarnpkg|corepack)(-cli|-[\d.]+)?(\.[cm]?js)?$/;
const listenerStartMs = 1000;
const stackDepth = 50;

function quietly<T>(act: () => T): T | undefined {
  try {
    return act();
  } catch {
    return undefined;
  }
}

function watchThread(): void {
  const recorder = new Recorder(__dirname);
  const record = (isStartUp = false) => quietly(() => recorder.record(isStartUp));
  process.on("exit", () => record());
  const otherThreads = new BroadcastChannel(answerKey);
  otherThreads.onmessage = () => record();
  otherThreads.unref();
  if (!isMainThread) return;

  function answer(question: Question): string {
    if (question === "stack") return stackBelow(answer);
    otherThreads.postMessage(question);
    record();
    return "";
  }
  Object.defineProperty(process, Symbol.for(answerKey), {
    value: (question: Question) => quietly(() => answer(question)),
  });
  const listening = startListener((question) => question === "coverage" && answer(question));

  let hasServed = false;
  subscribe("net.server.socket", () => {
    if (hasServed) return;
    hasServed = true;
    record(true);
    // A small server is ready before the listener is, and its first step would go unsampled.
    Atomics.wait(listening, 0, 0, listenerStartMs);
  });
}

function startListener(onQuestion: (question: Question) => void): Int32Array {
  const data: ListenerData = {
    socketPath: join(__dirname, probeFolders.sockets, String(process.pid)),
    listening: new Int32Array(new SharedArrayBuffer(4)),
  };
  // With none of the app's flags, preloads or streams.
  const apart = { execArgv: [], env: {}, stdout: true, stderr: true };
  const listener = new Worker(__filename, { ...apart, workerData: { [answerKey]: data } });
  listener.on("error", () => {});
  listener.on("message", (question: Question) => {
    quietly(() => onQuestion(question));
    listener.postMessage("done");
  });
  listener.unref();
  return data.listening;
}

function stackBelow(top: (question: Question) => string): string {
  const { stackTraceLimit } = Error;
  const holder = { stack: "" };
  Error.stackTraceLimit = stackDepth;
  Error.captureStackTrace(holder, top);
  Error.stackTraceLimit = stackTraceLimit;
  return String(holder.stack)
    .split("\n")
    .filter((line) => /^\s+at /.test(line) && !line.includes(__filename) && !/at <anonymous>:\d/.test(line))
    .join("\n");
}

quietly(() => {
  const listenerData: ListenerData | undefined = workerData?.[answerKey];
  if (parentPort && listenerData) return listen(parentPort, listenerData);
  // Taking V8's counts resets them, which would spoil the app's own coverage tool.
  if (!packageManager.test(basename(process.argv[1] ?? "")) && !process.env.NODE_V8_COVERAGE) watchThread();
});
