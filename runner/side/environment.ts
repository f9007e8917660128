import { posix } from "node:path";
import { otlpEndpoint, type Registry } from "../gateway/protocol.ts";
import type { Folders } from "../supervisor/protocol.ts";
import { javaTrustFile, javaTrustPassword } from "./java-trust.ts";
import type { Env } from "./layer-env.ts";

/** An app that has OpenTelemetry sends its spans to the gateway, without the usual five seconds of batching. */
export const telemetryEnv: Env = {
  OTEL_EXPORTER_OTLP_ENDPOINT: otlpEndpoint,
  OTEL_EXPORTER_OTLP_PROTOCOL: "http/protobuf",
  OTEL_BSP_SCHEDULE_DELAY: "50",
};

/** Keeps test runners from watching, and from answering with a result that they remember. */
export const testEnv: Env = { CI: "1", GOFLAGS: "-count=1", TURBO_FORCE: "true", NX_SKIP_NX_CACHE: "true" };

export const caFile = "ca.pem";
export const npmSettingsFile = "npmrc";
export const fileServerFile = "file-server.mjs";

export const trustVariables = [
  "NODE_EXTRA_CA_CERTS",
  "SSL_CERT_FILE",
  "REQUESTS_CA_BUNDLE",
  "CURL_CA_BUNDLE",
  "AWS_CA_BUNDLE",
  "PIP_CERT",
  "GIT_SSL_CAINFO",
  "GRPC_DEFAULT_SSL_ROOTS_FILE_PATH",
  // A toolchain that names a company's CA file to npm would otherwise trust that file alone.
  "npm_config_cafile",
];

/** Makes the usual runtimes trust the gateway, print at once and not phone home. */
export function runtimeEnv({ files, home }: Folders): Env {
  return {
    ...Object.fromEntries(trustVariables.map((name) => [name, posix.join(files, caFile)])),
    JAVA_TOOL_OPTIONS: `-Djavax.net.ssl.trustStore="${posix.join(files, javaTrustFile)}" -Djavax.net.ssl.trustStorePassword=${javaTrustPassword}`,
    TRIALRUN_FILE_SERVER: posix.join(files, fileServerFile),
    BROWSER: "none",
    NO_COLOR: "1",
    DO_NOT_TRACK: "1",
    NEXT_TELEMETRY_DISABLED: "1",
    PYTHONUNBUFFERED: "1",
    PIP_DISABLE_PIP_VERSION_CHECK: "1",
    GOMODCACHE: posix.join(home, ".cache/go-modules"),
    npm_config_userconfig: posix.join(files, npmSettingsFile),
    npm_config_audit: "false",
    npm_config_fund: "false",
    npm_config_update_notifier: "false",
  };
}

const urlsOf = (registries: Registry[], kind: Registry["kind"]) =>
  registries.filter((registry) => registry.kind === kind).map(({ url }) => url);

/** A file and not a variable, so that a project's own .npmrc still comes first. */
export function npmSettings(registries: Registry[]): string {
  const [url] = urlsOf(registries, "npm");
  return url ? `registry=${url}\n` : "";
}

/** Points package managers at the toolchain's registries. The proxy covers those on an address or an unusual port. */
export function downloadEnv(registries: Registry[], proxyUrl: string): Env {
  const [npm] = urlsOf(registries, "npm");
  const [pip] = urlsOf(registries, "pip");
  const go = urlsOf(registries, "go").join(",");
  return {
    ...proxyEnv(proxyUrl, registries),
    ...(npm && { COREPACK_NPM_REGISTRY: npm.replace(/\/$/, "") }),
    ...(pip && { PIP_INDEX_URL: pip, UV_DEFAULT_INDEX: pip }),
    ...(go && { GOPROXY: go }),
  };
}

export function proxyEnv(proxyUrl: string, registries: Registry[] = []): Env {
  const direct = ["localhost", "127.0.0.1"].filter(
    (host) => !registries.some(({ url }) => new URL(url).hostname === host),
  );
  const env = { HTTP_PROXY: proxyUrl, HTTPS_PROXY: proxyUrl, NO_PROXY: direct.join(",") };
  const { hostname, port } = new URL(proxyUrl);
  const forJava = ["http", "https"].map(
    (scheme) => `-D${scheme}.proxyHost=${hostname} -D${scheme}.proxyPort=${port || 80}`,
  );
  return {
    ...env,
    ...Object.fromEntries(Object.entries(env).map(([name, value]) => [name.toLowerCase(), value])),
    JAVA_TOOL_OPTIONS: forJava.join(" "),
  };
}
