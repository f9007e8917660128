import { isMap } from "../../../crds/lenient-read.ts";
import { parseJson } from "../../../lib/json.ts";
import { maxRedirects } from "../../session/http-driver.ts";
import type { Observation, Reply } from "../../session/observation.ts";

/** One side's reply, as the probes read it. */
export interface Answer extends Reply {
  json: unknown;
  isAccepted: boolean;
  /** The app wants a login or a right that the request lacks. */
  isDenied: boolean;
  /** Before any redirect. */
  firstStatus: number;
  /** Its redirects lead nowhere. */
  isLooping: boolean;
  isPage: boolean;
  /** Where the request went. */
  origin: string;
  /** The server called a host outside, so the reply may be that host's doing. */
  calledOut: boolean;
}

export function answerOf({ replies, exchanges = [], calls }: Observation): Answer | undefined {
  const reply = replies?.[0];
  if (!reply) return undefined;
  const { status, headers, text } = reply;
  const first = exchanges[0];
  const sentToLogin =
    /log-?in|sign-?in|\/auth\b/i.test(first?.reply?.headers.location ?? "") && Number(first?.result) >= 300;
  const isLooping = exchanges.length > maxRedirects && status >= 300 && status < 400;
  return {
    ...reply,
    json: parseJson(text),
    isAccepted: status < 400 && !sentToLogin && !isLooping,
    isDenied: status === 401 || status === 403 || sentToLogin,
    firstStatus: Number(first?.result) || status,
    isLooping,
    origin: first ? new URL(first.url).origin : "",
    isPage: /html/.test(headers["content-type"] ?? "") && text.trimStart().startsWith("<"),
    calledOut: calls.length > 0,
  };
}

export const isAbsent = (answer: Answer | undefined) => answer?.status === 404 || answer?.status === 405;

/** The body tells of a failure, whatever the status. */
export const saysNo = ({ json }: Answer) =>
  isMap(json) && (json.success === false || json.ok === false || (typeof json.error === "string" && json.error !== ""));

export const shows = (answer: Answer | undefined, text: string) =>
  answer?.text.toLowerCase().includes(text.toLowerCase()) ?? false;
