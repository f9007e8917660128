import { strToU8, zipSync } from "fflate";
import { PNG } from "pngjs";

export interface SampleFile {
  file: string;
  content: string;
  encoding?: "base64";
}

function png(): Buffer {
  const image = new PNG({ width: 16, height: 16 });
  image.data.fill(Buffer.from([51, 102, 204, 255]));
  return PNG.sync.write(image);
}

/** One grey pixel. */
function jpeg(): Buffer {
  const oneCode = `01${"00".repeat(15)}00`;
  const tables = `ffdb004300${"01".repeat(64)}ffc4001400${oneCode}ffc4001410${oneCode}`;
  const header = "ffd8ffe000104a46494600010100000100010000";
  return Buffer.from(`${header}${tables}ffc0000b080001000101011100ffda0008010100003f003fffd9`, "hex");
}

const pdf = `%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 200 200]>> endobj
trailer <</Root 1 0 R>>
%%EOF
`;

type Kind = [fits: RegExp, ending: string, make: (word: string) => string | Uint8Array];

const kinds: Kind[] = [
  [/png|image\/\*|\bimage$|photo|picture|avatar|logo/, "png", png],
  [/jpe?g/, "jpg", jpeg],
  [/svg/, "svg", () => '<svg xmlns="http://www.w3.org/2000/svg" width="16" height="16"><circle r="8"/></svg>'],
  [/csv/, "csv", (word) => `name,title,email,amount,date\n${word},${word},${word}@example.com,12,2031-03-14\n`],
  [/json/, "json", (word) => JSON.stringify([{ id: 1, name: word, title: word, text: word }])],
  [/\.md\b|markdown/, "md", (word) => `# ${word}\n\nA few *words*.\n`],
  [/txt|text\/(plain|\*)/, "txt", (word) => `${word}\n`],
  [/pdf/, "pdf", () => pdf],
  [/html/, "html", (word) => `<!doctype html><p>${word}</p>`],
  [/xml/, "xml", (word) => `<?xml version="1.0"?><items><item>${word}</item></items>`],
  [/zip/, "zip", (word) => zipSync({ [`${word}.txt`]: strToU8(word) }, { mtime: "2020-01-02" })],
];

/** A small file that fits an input's `accept`, or else what its label suggests. */
export function sampleFile(accept: string, label: string, word: string): SampleFile {
  const kind = kinds.find(([fits]) => fits.test((accept || label).toLowerCase()));
  const ending = kind?.[1] ?? /\.(\w{1,10})/.exec(accept)?.[1] ?? "txt";
  const content = kind?.[2](word) ?? `${word}\n`;
  const file = `${word}.${ending}`;
  if (typeof content === "string") return { file, content };
  return { file, content: Buffer.from(content).toString("base64"), encoding: "base64" };
}
