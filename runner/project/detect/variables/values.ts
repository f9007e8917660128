import { sha256 } from "../../../../lib/hash.ts";

/** The account that an app gets when its variables make one. */
export const account = { user: "admin", email: "admin@example.com", password: "Trial-run-2468" };

export const sqliteFile = "trialrun.sqlite3";

export type Kind = "machine" | "public" | "own-secret" | "password" | "own-token" | "outside-secret" | "setting";

const ofAServer =
  /(^|_)(DB|DATABASE|POSTGRES\w*|PG\w*|MYSQL|MONGO\w*|REDIS|RABBIT\w*|AMQP|PROXY|SSL|TLS|CERT|KEY)(_|$)/;
const own =
  "(?:APP|ADMIN|AUTH|BASIC|HTTP|SITE|WEB|UI|DASHBOARD|LOGIN|ACCESS|MASTER|OWNER|ROOT|DEFAULT|INITIAL|FIRST|SUPERUSER|USER|DEMO|SEED|EDITOR|STAFF|API|KEY|INTERNAL)";

/** The first that fits. */
const kinds: [Kind, RegExp][] = [
  [
    "machine",
    /^(PATH|HOME|USER|PWD|SHELL|TMPDIR|CI|NODE_(ENV|OPTIONS)|PYTHON\w+|(HTTPS?|NO)_PROXY|(LD|TRIALRUN|OTEL|NPM)_\w+|HOST|HOSTNAME)$/,
  ],
  ["public", /^(VITE|REACT_APP|VUE_APP|GATSBY|(\w+_)?PUBLIC)_|PUBLISHABLE|(SITE|ANON)_?KEY/],
  // Keys that are made to be put in a page.
  ["public", /(MAPS?|MAPBOX|FIREBASE|ANALYTICS|POSTHOG|MIXPANEL|SEGMENT|TINYMCE)_((API|ACCESS|WRITE)_)?(KEY|TOKEN)$/],
  ["setting", /(^|_)(SSL|TLS|HTTPS|CACHE|STORAGE|SORT|PRIMARY|PARTITION)_KEY$/],
  ["setting", /_(FILE|PATH|DIR|NAME|HEADER|TTL|ID|LENGTH|ALGORITHM|ROUNDS|HASH|ENABLED)$|EXPIR|^(MAX|MIN)_/],
  [
    "own-secret",
    /^(SECRET|APP_KEY)$|(^|_)(SESSION|COOKIE|JWT|CSRF|SIGNING|ENCRYPTION|TOKEN|SHARED|NEXTAUTH)_(\w+_)?(SECRET|KEY)$|^((APP|AUTH|BETTER_AUTH|DJANGO|FLASK)_)?SECRET(_KEY(_BASE)?)?$|SALT$/,
  ],
  ["outside-secret", /(^|_)(SMTP|E?MAIL|GMAIL|IMAP|FTP|LDAP)_(\w+_)?PASS(WORD)?$/],
  ["password", /(^|_)PASS(WORD|PHRASE|CODE)?$/],
  ["own-token", new RegExp(`^(${own}_){0,3}(TOKEN|KEY|SECRET)S?$`)],
  ["outside-secret", /_(KEY|APIKEY|TOKEN|SECRET)$/],
];

export function kindOfVariable(name: string): Kind {
  const kind = kinds.find(([, pattern]) => pattern.test(name.toUpperCase()))?.[0] ?? "setting";
  return kind === "password" && ofAServer.test(name.toUpperCase()) ? "setting" : kind;
}

export const isPlaceholder = (value: string): boolean =>
  /^$|^[<[{][^"]*[>\]}]$|\byour[-_ .]|^your|change[-_ ]?(me|this|it)|replace|placeholder|xxx|\.\.\.|\*\*\*|^todo$|[-_ ]here$|^(insert|enter|generate)[-_ ]|path\/to/i.test(
    value,
  );

/** The same on both sides and in every run, so that a reproduction stays valid. */
export const secretFor = (name: string): string => sha256(`trialrun ${name}`);

/** For a variable that the app cannot do without, going by its name alone. */
export function valueFor(name: string): string {
  if (kindOfVariable(name) === "password") return account.password;
  if (kindOfVariable(name) !== "setting") return secretFor(name);
  return byEnding.find(([ending]) => ending.test(name))?.[1] ?? "test";
}

const byEnding: [RegExp, string][] = [
  [/(DB|DATABASE)_UR[LI]$/, `sqlite:///${sqliteFile}`],
  [/(URL|URI|ORIGIN|ENDPOINT)$/, "http://localhost:3000"],
  [/(EMAIL|FROM)$/, account.email],
  [/(USER(NAME)?|LOGIN)$/, account.user],
  [/HOSTS?$/, "localhost"],
  [/(PORT|PIN|TTL|TIMEOUT|LIMIT|SIZE|SECONDS|MINUTES)$/, "2468"],
  [/(DEBUG|ENABLED)$/, "false"],
  [/(DB|DATABASE)_(PATH|FILE)$/, sqliteFile],
  [/(DIR|PATH|FOLDER)$/, "."],
];
