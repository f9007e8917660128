import type { Lack, PageError } from "../session/observation.ts";

/** Pages work without these. */
const tracker =
  /analytics|googletagmanager|gtag|plausible|umami|hotjar|doubleclick|adsbygoogle|clarity\.ms|goatcounter/;
/** Globals whose names are not in their library's address. Most others that a library sets start with a capital. */
const libraryGlobal = /^([$_]|[A-Z]\w*|hljs|io|jspdf|saveAs|gapi|grecaptcha|tf|ga|fbq|renderMathInElement)$/;
const failedLoad =
  /dynamically imported module|Loading (CSS )?chunk|Failed to (load|fetch)|NetworkError|status code 502/i;
const afterDataMs = 1000;

export const lackedLibraries = (lacking: Lack[]): Lack[] =>
  lacking.filter(({ url, kind }) => kind === "script" && !tracker.test(url));

/**
 * Whether an error comes of a script or of data that the sandbox kept from the page. Such an error says nothing about
 * the change, even where it is new: with a network, the page would have had what it asked for.
 */
export function followsLack({ message, time, lacking = [] }: Pick<PageError, "message" | "time" | "lacking">): boolean {
  if (lacking.length === 0) return false;
  if (failedLoad.test(message)) return true;
  const isFresh = (lack: Lack) => !tracker.test(lack.url) && time - lack.time < afterDataMs;
  const undefinedName = /([\w$]{1,100}) is not defined/.exec(message)?.[1];
  const libraries = lackedLibraries(lacking);
  if (undefinedName) {
    const name = undefinedName.toLowerCase().replace(/(js|lib)$/, "");
    const isInAddress = lacking.some(({ url }) => name.length > 1 && url.toLowerCase().includes(name));
    return isInAddress || (libraries.length > 0 && libraryGlobal.test(undefinedName));
  }
  if (lacking.some((lack) => lack.kind === "data" && isFresh(lack))) return true;
  // A library that is read from `window`, a plug-in of one, or what a script had not set up yet when it broke off.
  const symptom = /of undefined|is undefined|not a constructor|before initialization|(\.\.\.\)|window)\.\S+ is not a/;
  return libraries.length > 0 && symptom.test(message);
}
