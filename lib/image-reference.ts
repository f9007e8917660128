export interface ImageReference {
  host: string;
  /** Within the registry, such as library/node. */
  name: string;
  /** A digest where it has one, or else a tag. */
  version: string;
}

export const defaultImageHost = "docker.io";

/** Of this machine, as images and nodes name it. */
export const architecture = process.arch === "x64" ? "amd64" : process.arch;

const shape =
  /^(?:(?<host>localhost(?::\d+)?|[a-z0-9-]+(?:(?:\.[a-z0-9-]+)+(?::\d+)?|:\d+))\/)?(?<name>[a-z0-9]+(?:(?:[./]|__?|-+)[a-z0-9]+)*)(?::(?<tag>\w[\w.-]{0,127}))?(?:@(?<digest>sha256:[a-f0-9]{64}))?$/;

/** Reads a reference as container runtimes do. Nothing when it is none. */
export function parseImage(text: string): ImageReference | undefined {
  const { host: named = defaultImageHost, name, tag = "latest", digest } = shape.exec(text)?.groups ?? {};
  if (!name) return undefined;
  const host = named === `index.${defaultImageHost}` ? defaultImageHost : named;
  const isOfficial = host === defaultImageHost && !name.includes("/");
  return { host, name: isOfficial ? `library/${name}` : name, version: digest ?? tag };
}

export const formatImage = ({ host, name, version }: ImageReference): string =>
  `${host}/${name}${version.includes(":") ? "@" : ":"}${version}`;
