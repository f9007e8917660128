import { DockerfileParser } from "dockerfile-ast";
import { architecture } from "../../lib/image-reference.ts";
import { InterpolationError, interpolate } from "../../lib/interpolate.ts";

export interface PreparedDockerfile {
  /** It names image number N as `localImage(N)`, so that a build needs no way to a registry. */
  text: string;
  images: string[];
}

type Position = { line: number; character: number };

export const localImage = (index: number): string => `localhost/from-${index}`;

/** `variables` become visible to each RUN, and stay out of the image. */
export function prepareDockerfile(
  written: string,
  args: Record<string, string>,
  variables: string[],
): PreparedDockerfile {
  const text = written.replace(/\r\n?/g, "\n");
  const dockerfile = DockerfileParser.parse(text);
  const known = new Map(Object.entries({ TARGETOS: "linux", TARGETARCH: architecture, BUILDARCH: architecture }));
  const filledIn = (value: string) => {
    try {
      return interpolate(value.replace(/["']/g, ""), known);
    } catch (error) {
      if (error instanceof InterpolationError) return value;
      throw error;
    }
  };
  for (const property of dockerfile.getInitialARGs().flatMap((arg) => arg.getProperties())) {
    const name = property.getName();
    known.set(
      name,
      (Object.hasOwn(args, name) ? args[name] : undefined) ??
        (filledIn(property.getValue() ?? "") || known.get(name) || ""),
    );
  }

  const stages = dockerfile.getFROMs().map((from) => from.getBuildStage()?.toLowerCase());
  const images: string[] = [];
  const lineStarts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
  const offsetOf = ({ line, character }: Position) => (lineStarts[line] ?? 0) + character;
  const edits: { start: number; end: number; text: string }[] = [];
  const edit = (range: { start: Position; end: Position }, text: string) =>
    edits.push({ start: offsetOf(range.start), end: offsetOf(range.end), text });
  const local = (name: string, earlier: typeof stages) => {
    const image = filledIn(name);
    if (image === "scratch" || /^\d*$/.test(image) || earlier.includes(image.toLowerCase())) return image;
    if (!images.includes(image)) images.push(image);
    return localImage(images.indexOf(image));
  };

  for (const [index, from] of dockerfile.getFROMs().entries()) {
    const stage = from.getBuildStage();
    const image = local(from.getImage() ?? "", stages.slice(0, index));
    edit(
      from.getRange(),
      `FROM ${image}${stage ? ` AS ${stage}` : ""}${variables.map((name) => `\nARG ${name}`).join("")}`,
    );
  }
  for (const flag of dockerfile
    .getInstructions()
    .flatMap((one) => ("getFlags" in one ? (one as ReturnType<typeof dockerfile.getCOPYs>[number]).getFlags() : []))) {
    const value = flag.getValue() ?? "";
    if (flag.getName() === "from") edit(flag.getRange(), `--from=${local(value, stages)}`);
    if (flag.getName() === "mount")
      edit(flag.getRange(), `--mount=${value.replace(/(?<=^from=|,from=)[^,]+/, (name) => local(name, stages))}`);
    // It only speeds BuildKit up.
    if (flag.getName() === "link") edit(flag.getRange(), "");
  }
  const edited = edits
    .sort((a, b) => b.start - a.start)
    .reduce((all, { start, end, text }) => all.slice(0, start) + text + all.slice(end), text);
  return { text: edited, images };
}
