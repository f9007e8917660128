/** `userName`, `user_name` and `user[name]` all give "user name". */
const spaced = (name: string) =>
  name
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .replace(/[^A-Za-z]+/g, " ")
    .trim()
    .toLowerCase();

const anyOf = (words: string) => `(?:${words.trim().split(/\s+/).join("|")})(?:e?s)?`;

/** Wherever they are in a name, or in that of an object around it. */
const secretWords = new RegExp(
  `pass(?:word|wd|phrase|code)|secret|token|credential|api ?key|\\b${anyOf(`
    pass pwd pin otp auth authorization session sid cookie jwt signature sig nonce ssn iban cvv cvc
    gender sex religion ethnicity race nationality diagnosis health medical blood disability marital orientation`)}\\b`,
);
const personalEnding = new RegExp(
  `(?:name|mail|\\b${anyOf(`
    id uuid guid key code user login handle nick slug author owner assignee member customer account recipient sender
    from to first last phone address street city town company employer
    q query search term keyword text title subject body content message note comment description answer`)})$`,
);
const choiceEnding = new RegExp(
  `\\b${anyOf(`
    type kind status mode format sort order dir direction unit currency currencies locale lang language country
    method plan tier level role category categories view theme variant size period interval frequency granularity
    priority visibility action operation op channel platform version encoding scope include expand field`)}(?: by| code)?$`,
);
const amountEnding = new RegExp(`\\b${anyOf("limit page offset skip take size count quantity qty depth version")}$`);

/** Nothing under such a name is kept, however harmless it looks. */
export const isSecret = (name: string): boolean => secretWords.test(spaced(name));

/** It names one of a few things that the app offers. */
export const isChoice = (name: string): boolean => !isSecret(name) && choiceEnding.test(spaced(name));

/** It names a person, a record, or something that a person typed. */
export const isPersonal = (name: string): boolean =>
  isSecret(name) || (personalEnding.test(spaced(name)) && !isChoice(name));

/** It says how many, which a bug may depend on and which identifies nobody. */
export const isAmount = (name: string): boolean => !isSecret(name) && amountEnding.test(spaced(name));

/** Up to four words such as `express`, `-created_at`, `en-GB` or `author,tags`. Ids and tokens have more digits. */
export const looksLikeChoice = (text: string): boolean =>
  text.length <= 40 && /^-?[A-Za-z][A-Za-z_]{0,23}\d{0,2}(?:[,:-]-?[A-Za-z][A-Za-z_]{0,23}\d{0,2}){0,3}$/.test(text);
