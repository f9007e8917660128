/** Long and varied enough for the usual rules about passwords. */
export const newPassword = "Trial-run-42!pass";

type Maker = (word: string) => string;

/** The first pattern that fits a field's name or type wins. Dates lie ahead, as bookings and deadlines need. */
const makers: [RegExp, Maker][] = [
  [/e ?mail/, (word) => `${word}@example.com`],
  [/pass(word|wd|phrase)?\b|\bpwd\b/, () => newPassword],
  [/\b(url|uri|link|website|homepage|href)\b/, (word) => `https://example.com/${word}`],
  [/\b(phone|tel|mobile)\b/, () => "+12025550143"],
  [/\bdate ?time local\b/, () => "2031-03-14T09:30"],
  [/\b(date ?time|timestamp)\b|\bat$/, () => "2031-03-14T09:30:00Z"],
  [/\b(birth\w*|dob)\b/, () => "1990-03-14"],
  [/\b(date|due|deadline|day)\b/, () => "2031-03-14"],
  [/\btime\b/, () => "09:30"],
  [/\bmonth\b/, () => "2031-03"],
  [/\byear\b/, () => "2021"],
  [/\bcolou?r\b/, () => "#3366cc"],
  [/\b(zip|post(al)? ?code)\b/, () => "94103"],
  [/\b(card( number)?|cc number)$/, () => "4242424242424242"],
  [/\bcv[cv]\b/, () => "123"],
  [/\bcurrency\b/, () => "USD"],
  [/\bcountry\b/, () => "US"],
  [/\b(uuid|guid)\b/, () => "3f2b8c1e-5d4a-4b6f-9a7e-1c2d3e4f5a6b"],
  [/\bjson\b/, (word) => JSON.stringify({ name: word })],
  [/\bage\b/, () => "34"],
  [/\b(price|amount|total|cost)\b/, () => "12"],
  [/\b(number|integer|range|quantity|qty|count|limit|size|rating|priority|stock|pages?|seats?)\b/, () => "2"],
  [/\b(address|street)\b/, (word) => `12 ${word} Street`],
  [/\b(body|content|description|message|comment|text ?area|bio)\b/, (word) => `A few words about ${word}.`],
];

/**
 * What a person might enter in a field. `hints` are its type, name and label, the most telling first. Free text holds
 * `word`, so that it can be found again.
 */
export function plausibleValue(hints: string[], word: string): string {
  for (const hint of hints) {
    const words = hint
      .replace(/([a-z])([A-Z])/g, "$1 $2")
      .replace(/[^A-Za-z]+/g, " ")
      .trim()
      .toLowerCase();
    const make = makers.find(([pattern]) => pattern.test(words))?.[1];
    if (make) return make(word);
  }
  return word;
}
