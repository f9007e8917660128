export interface TestName {
  title: string;
  isSkipped: boolean;
}

const declarations = [
  /(?<![\w.])(?<prefix>[xf]?)(?:it|test|describe|suite|context|specify)(?<modifiers>(?:\.\w{1,12}){0,3})\(\s{0,40}(?<quote>["'`])(?<title>.{1,200}?)\k<quote>(?<options>, *\{[^}\n]{0,100}\})?/g,
  /^(?<modifiers>(?:[ \t]{0,20}@.{1,200}\n){0,5})[ \t]{0,20}(?:async )?def (?<title>test\w{0,200})\(/gm,
  /^func (?<title>Test\w{0,200})\(.{0,80}\n(?<options>.{0,80})/gm,
];

/** The tests that a JavaScript, Python or Go file declares under names that are written out. */
export function testNamesIn(source: string): TestName[] {
  return declarations
    .flatMap((declaration) => [...source.matchAll(declaration)])
    .map(({ groups: { prefix, modifiers = "", title = "", options = "" } = {} }) => ({
      title,
      isSkipped: prefix === "x" || /\b(skip|todo|xfail|failing|expectedFailure)/i.test(`${modifiers} ${options}`),
    }));
}
