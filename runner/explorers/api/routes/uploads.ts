import type { Upload } from "../route.ts";
import { captures } from "./syntax.ts";

const readsFiles =
  /\b(?:req|request|ctx\.request)\.(?:files?|FILES)\b|FormFile\(|Multipart(?:Form|Reader)|\bUploadFile\b|FieldStorage\(|\b(?:File|Image)Field\(|\b(?:[bB]usboy|formidable|multiparty|IncomingForm)\b|instanceof (?:File|Blob)\b|\bas File\b|(?:pload|ulter)\w*(?:\([^()]*\))?\.(?:single|array|fields|any)\(/;

const namesField = [
  /(?:\.(?:single|array)|FormFile)\(["']([\w[\]-]+)["']/g,
  /\bname: ["']([\w-]+)["'], maxCount/g,
  /\.(?:files|FILES|File)(?:\.get(?:list)?\(|\[)["']([\w[\]-]+)["']/g,
  /\breq\.files\??\.(?!length\b)(\w+)\b(?!\()/g,
  /\b(\w+): [\w[. ]{0,30}(?:UploadFile\b|= File\()/g,
  /\b(\w+) = \w*\.?(?:File|Image)Field\(/g,
  /\b(?:form\w*|body|data)(?:\??\.get(?:All)?\(|\[)["']((?:file|image|photo|avatar|logo|upload|attachment|document)s?)["']/g,
];

/** What code says of a kind of file that it wants. Text is first, since it is the easiest to know again. */
const signsOfKind = {
  txt: /["'.|(]txt["'|)]/,
  png: /\bpng\b|["']image\/|\b(?:Image\.open|image\.Decode|sharp)\(|avatar|photo|picture|["']images?["']/,
  jpg: /\bjpe?g\b/,
  csv: /\bcsv\b/i,
  json: /\.json["']|json\.load\(/,
  pdf: /\bpdf\b/i,
  zip: /\.zip\b|\bzip(?:file|\.\w)/i,
};

export const kindsIn = (text: string): string[] =>
  Object.entries(signsOfKind).flatMap(([kind, sign]) => (sign.test(text) ? [kind] : []));

/** How a handler takes files, if it does. */
export function uploadIn(code: string): Upload | undefined {
  if (!readsFiles.test(code)) return undefined;
  return { fields: [...new Set(namesField.flatMap((pattern) => captures(code, pattern)))], kinds: kindsIn(code) };
}
