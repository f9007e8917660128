import { compareFields, contentFields, type Field } from "./fields.ts";
import { type Detail, mapSamples, type Samples, type StepSample } from "./pass.ts";
import { describeValue } from "./wording.ts";

type Replies = NonNullable<StepSample["replies"]>;

/** These follow from the body, the clock or the connection, and say nothing of their own. */
const derivedHeader =
  /^(age|connection|content-(digest|encoding|length|md5)|date|digest|etag|keep-alive|last-modified|server-timing|transfer-encoding)$/;

function fieldsOf(replies: Replies): Field[] {
  const headers = replies
    .flatMap((reply) => Object.entries(reply.headers))
    .filter(([name]) => !derivedHeader.test(name.toLowerCase()));
  return [
    ...replies.map(({ status }): Field => ["status", String(status)]),
    ...replies.flatMap(({ text }) => contentFields("body", text)),
    ...headers.map(([name, value]): Field => [`header ${name.toLowerCase()}`, value || '""']),
  ];
}

/** `subject` names the request: the same change of status on another route is another difference. */
export function compareReplies(samples: Samples<Replies>, subject: string): Detail[] {
  const isOrdered = samples.base[0]?.length === 1;
  return compareFields(mapSamples(samples, fieldsOf), isOrdered).map((change) =>
    describeValue(change.name === "status" ? { ...change, key: `${subject} ${change.key}` } : change),
  );
}
