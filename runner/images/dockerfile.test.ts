import { expect, test } from "vitest";
import { prepareDockerfile } from "./dockerfile.ts";

const written = `ARG NODE=22
ARG BASE="node:\${NODE}-slim"
FROM --platform=$BUILDPLATFORM \${BASE} AS Deps
COPY --from=tools.example/uv:1 /uv /bin/
RUN --mount=type=bind,from=deps,target=/d --mount=from=alpine:3,target=/a true
from deps as build
RUN <<EOF
echo FROM nowhere
EOF
FROM scratch
COPY --link --from=build /a /a
COPY --from=0 /b /b
`;

test.for(["\n", "\r\n"])(
  "every image that a Dockerfile names becomes a local one, with lines that end in %j",
  (end) => {
    const { text, images } = prepareDockerfile(written.replaceAll("\n", end), { NODE: "24" }, ["SSL_CERT_FILE"]);
    expect(images).toEqual(["node:24-slim", "tools.example/uv:1", "alpine:3"]);
    expect(text.split("\n").slice(2)).toEqual([
      "FROM localhost/from-0 AS Deps",
      "ARG SSL_CERT_FILE",
      "COPY --from=localhost/from-1 /uv /bin/",
      "RUN --mount=type=bind,from=deps,target=/d --mount=from=localhost/from-2,target=/a true",
      "FROM deps AS build",
      "ARG SSL_CERT_FILE",
      ...["RUN <<EOF", "echo FROM nowhere", "EOF"],
      "FROM scratch",
      "ARG SSL_CERT_FILE",
      "COPY  --from=build /a /a",
      "COPY --from=0 /b /b",
      "",
    ]);
  },
);
