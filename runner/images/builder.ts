import { type BuiltImage, type Descriptor, type Image, imageConfigSchema, manifestSchema } from "../../crds/image.ts";
import { RunError } from "../../crds/verdict.ts";
import { parseJson } from "../../lib/json.ts";
import { shellWord } from "../../lib/shell.ts";
import { lastLines } from "../checks/normalise.ts";
import type { Registry } from "../gateway/protocol.ts";
import type { DockerfileBuild } from "../project/container.ts";
import { askRegistriesScript, parseRegistries } from "../sandbox/registries.ts";
import type { Images } from "../sandbox/sandbox.ts";
import { trustVariables } from "../side/environment.ts";
import { type SupervisorClient, textOf } from "../supervisor/client.ts";
import { localImage } from "./dockerfile.ts";

/** What a RUN needs of a side's variables, to download through the gateway. */
export const passedVariables = [
  ...trustVariables,
  "npm_config_userconfig",
  "COREPACK_NPM_REGISTRY",
  "PIP_INDEX_URL",
  "UV_DEFAULT_INDEX",
  "GOPROXY",
];

const maxJsonBytes = 4 * 1024 * 1024;

/** Its storage is beside the folders that a reset puts back, so a second try keeps the layers that were sound. */
const prelude = `set -eu
work=$(dirname "$PWD")
export BUILDAH_ISOLATION=chroot
buildah() { command buildah --root "$work/storage" --runroot "$work/run" --storage-driver overlay "$@"; }
`;

const hexOf = ({ digest }: Descriptor) => digest.replace("sha256:", "");
const layersOf = (image: Image) => manifestSchema.parse(JSON.parse(image.manifest));

/** A pod with buildah, in which one Dockerfile is built. It holds no credential: the runner carries images in and out. */
export class Builder {
  readonly #supervisor: SupervisorClient;
  readonly #images: Images;
  readonly #timeoutMs: number;
  /** Each image that is here, by its reference: its id, and what the registry said of it. */
  readonly #loaded = new Map<string, { id: string; image: Image }>();

  constructor(supervisor: SupervisorClient, images: Images, timeoutMs: number) {
    this.#supervisor = supervisor;
    this.#images = images;
    this.#timeoutMs = timeoutMs;
  }

  static commandFor({ dockerfile }: DockerfileBuild): string {
    return `sh ../files/build ${shellWord(dockerfile)}`;
  }

  /** Without `dockerfile`, the build fails and says that there is none. */
  async prepare(
    { context, target, args }: DockerfileBuild,
    dockerfile: string | undefined,
    from: Image[],
  ): Promise<void> {
    for (const [index, image] of from.entries())
      await this.#run(`buildah tag ${await this.#load(image)} ${localImage(index)}`);
    const options = Object.entries(args).map(([name, value]) => `--build-arg=${name}=${value}`);
    const script = `${prelude}
[ -f "$1" ] || { echo "Error: the project has no $1" >&2; exit 1; }
[ ! -f "$1.dockerignore" ] || cp "$1.dockerignore" ${shellWord(`./${context}/.dockerignore`)}
set --
for name in ${passedVariables.join(" ")}; do
  if printenv "$name" >/dev/null; then set -- "$@" --build-arg "$name"; fi
done
buildah build --layers --format docker --pull-never --ulimit "nofile=$(ulimit -Hn):$(ulimit -Hn)" --tag localhost/built \\
  --file "$work/files/Dockerfile" --volume "$work/files:$work/files:ro" "$@" \\
  ${[...options, ...(target ? [`--target=${target}`] : []), `./${context}`].map(shellWord).join(" ")}
`;
    await this.#supervisor.uploadFile("build", script);
    await this.#supervisor.uploadFile("Dockerfile", dockerfile ?? "");
  }

  /** What the package managers of these images are set to. */
  async registriesOf(trusted: Image[]): Promise<Registry[]> {
    const answers: string[] = [];
    for (const image of trusted) {
      const container = `"$(buildah from --quiet --pull-never ${await this.#load(image)})"`;
      // An image may have no shell.
      answers.push(await this.#run(`buildah run ${container} -- sh -c ${shellWord(askRegistriesScript)} || true`));
    }
    return answers.flatMap(parseRegistries);
  }

  /** Gives the reference of what was built. Layers that it started with are not carried out again. */
  async push(cacheKey: string | undefined): Promise<string> {
    // Docker's format keeps the HEALTHCHECK.
    await this.#run('buildah push --quiet --format v2s2 localhost/built "dir:$work/files/built"');
    const manifest = manifestSchema.safeParse(await this.#json("built/manifest.json")).data;
    const config = manifest && imageConfigSchema.safeParse(await this.#json(`built/${hexOf(manifest.config)}`)).data;
    if (!manifest || !config) throw new RunError("SandboxLost", "The builder left no image that can be read.");
    const inherited = new Map(
      [...this.#loaded.values()].flatMap(({ image }) =>
        layersOf(image).layers.map(
          (layer, index) => [image.config.rootfs.diff_ids[index], { ...layer, from: image.reference }] as const,
        ),
      ),
    );
    const layers: BuiltImage["layers"] = manifest.layers.map(
      (layer, index) => inherited.get(config.rootfs.diff_ids[index]) ?? layer,
    );
    for (const blob of [manifest.config, ...layers.filter(({ from }) => !from)]) {
      await this.#images.pushBlob(blob, await this.#supervisor.downloadFile(`built/${hexOf(blob)}`));
    }
    return this.#images.push({ config: manifest.config, layers, cacheKey });
  }

  async #load(image: Image): Promise<string> {
    const known = this.#loaded.get(image.reference);
    if (known) return known.id;
    const { config, layers } = layersOf(image);
    await this.#supervisor.uploadFile("from/version", "Directory Transport Version: 1.1\n");
    await this.#supervisor.uploadFile("from/manifest.json", image.manifest);
    for (const blob of [config, ...layers]) {
      await this.#supervisor.uploadFile(`from/${hexOf(blob)}`, await this.#images.blob(image.reference, blob.digest));
    }
    const output = await this.#run('buildah pull --quiet "dir:$work/files/from"; rm -r "$work/files/from"');
    const id = /^[a-f0-9]{64}$/m.exec(output)?.[0] ?? hexOf(config);
    this.#loaded.set(image.reference, { id, image });
    return id;
  }

  async #json(name: string): Promise<unknown> {
    const { files } = await this.#supervisor.folders();
    return parseJson((await this.#supervisor.readFile(`${files}/${name}`, maxJsonBytes)) ?? "");
  }

  /** For what runs none of the Dockerfile, so that a failure is the platform's. */
  async #run(script: string): Promise<string> {
    const { exit, output } = await this.#supervisor.run(
      { command: prelude + script, dir: ".", env: {} },
      this.#timeoutMs,
    );
    if (exit?.code === 0) return textOf(output, "stdout");
    throw new RunError(
      "SandboxRefused",
      `The builder cannot work on this cluster. It may need the Helm value builds.unconfined: ${lastLines(textOf(output), 5)}`,
    );
  }
}
