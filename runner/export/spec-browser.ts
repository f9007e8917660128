import { refusedStyle } from "../checks/missing-asset.ts";
import { promptAnswer } from "../session/browser/effect-watch.ts";
import { candidates } from "../session/browser/locate.ts";
import { doubleClick, drag, openPage } from "../session/browser/page-acts.ts";
import { comparable, fieldValues, visibleText } from "../session/browser/page-state.ts";
import { installRecorder, readMarks } from "../session/browser/recorder.ts";

// By key, since bundling may give a function another name.
const borrowed = { candidates, openPage, doubleClick, drag, visibleText, fieldValues, comparable };
const definitions = Object.entries(borrowed).map(([name, source]) => `const ${name} = ${source};`);

/** The source of a spec's `user`, who finds controls and reads pages as a session's browser does. */
export const browserHelper = String.raw`${definitions.join("\n\n")}

/** Collects 5xx replies and uncaught errors, and keeps the requests to the app that have no reply yet. */
function watch(context) {
  const faults = [];
  const waiting = new Set();
  const isOwn = (url) => APP_HOSTS.includes(new URL(url).hostname);
  const downloads = [];
  const dialogs = [];
  context.on("dialog", (dialog) => dialogs.push(dialog.message()));
  context.on("dialog", (dialog) => dialog.accept(/^[\d.]+$|^http/.test(dialog.defaultValue()) ? dialog.defaultValue() : "${promptAnswer}"));
  context.on("page", (page) => page.on("download", (file) => downloads.push(file.suggestedFilename())));
  context.on("weberror", (event) => faults.push("The page throws " + event.error().message));
  context.on("console", (message) => {
    const isMismatch = /hydration (failed|completed but)|hydrated but|did not match|hydration \w+ mismatch/i;
    if (FAILS_ON_HYDRATION && isMismatch.test(message.text())) faults.push(message.text());
    const style = ${refusedStyle}.exec(message.text())?.[1];
    if (MISSING_ASSET && style?.includes(MISSING_ASSET)) faults.push(style + " is missing");
  });
  context.on("request", (request) => {
    if (!isOwn(request.url())) return;
    waiting.add(request);
    const { authorization } = request.headers();
    if (authorization) authorizations.set(new URL(request.url()).origin, authorization);
  });
  context.on("response", (response) => {
    waiting.delete(response.request());
    if (isOwn(response.url()) && response.status() >= 500) faults.push(response.url() + " answers " + response.status());
    const isAsset = ["script", "stylesheet", "image", "font"].includes(response.request().resourceType());
    const isPage = response.ok() && /html/.test(response.headers()["content-type"]);
    const isMissing = isAsset && (isPage || [404, 410].includes(response.status()));
    if (MISSING_ASSET && isMissing && response.url().includes(MISSING_ASSET)) faults.push(response.url() + " is missing");
  });
  context.on("requestfailed", (request) => {
    waiting.delete(request);
    const isDropped = /EMPTY_RESPONSE|CONNECTION_(RESET|CLOSED)/.test(request.failure()?.errorText);
    if (isOwn(request.url()) && isDropped) faults.push(request.url() + " closes the connection with no answer");
  });
  return { faults, waiting, downloads, dialogs };
}

async function openBrowser(context) {
  const { faults, waiting, downloads, dialogs } = watch(context);
  const page = () => context.pages().at(-1);
  const eventually = (check) => expect(check).toPass({ timeout: STEP_TIMEOUT, intervals: [50] });
  const expectNoFaults = () => expect(faults, "No 5xx reply and no uncaught error").toEqual([]);
  context.setDefaultTimeout(STEP_TIMEOUT);
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await RECORDER?.install(context);
  await context.newPage();
  const readMarks = async () => ({ ...(await RECORDER?.read(page())), dialog: dialogs.length });
  let marksBefore;

  /** Gives the requests of an action two seconds, since a long poll never ends. */
  async function act(action) {
    waiting.clear();
    marksBefore = await readMarks();
    await action();
    const limit = Date.now() + 2000;
    do await sleep(100);
    while (waiting.size > 0 && Date.now() < limit);
    expectNoFaults();
  }

  async function find(target, purpose) {
    let control;
    await eventually(async () => {
      const usable = (match) => {
        const visible = match.filter({ visible: true });
        return purpose === "upload" ? visible.or(match.and(page().locator("input[type=file]"))) : visible;
      };
      const all = candidates(page(), target, purpose).map((match) => usable(match).first());
      const counts = await Promise.all(all.map((match) => match.count()));
      control = all[counts.indexOf(1)];
      expect(control, "A visible control for " + JSON.stringify(target)).toBeDefined();
    });
    return control;
  }

  async function upload(target, name, content, encoding) {
    const control = await find(target, "upload");
    const file = { name, mimeType: "", buffer: Buffer.from(content, encoding) };
    if (await control.evaluate((element) => element.matches("input[type=file]"))) return control.setInputFiles(file);
    const [chooser] = await Promise.all([page().waitForEvent("filechooser"), control.click()]);
    await chooser.setFiles(file);
  }

  async function sees({ text, noText, value, url, download, effect }) {
    await eventually(async () => {
      const read = (frame) => frame.evaluate(visibleText).catch((error) => (frame.parentFrame() ? "" : Promise.reject(error)));
      const shown = comparable((await Promise.all(page().frames().map(read))).join(" "));
      if (url) expect(page().url()).toContain(page().url().includes(url) ? url : encodeURI(url));
      if (effect) expect((await readMarks())[effect], "A change of " + effect).not.toBe(marksBefore[effect]);
      if (download) expect(downloads.join(", "), "The downloaded files").toContain(download);
      if (value) expect(comparable(await page().evaluate(fieldValues))).toContain(comparable(value));
      if (text) expect(shown).toContain(comparable(text));
      if (noText) expect(shown).not.toContain(comparable(noText));
    });
    expectNoFaults();
  }

  return {
    visit: (url) => act(() => openPage(page(), url)),
    click: (target) => act(async () => (await find(target, "click")).click()),
    doubleClick: (target) => act(async () => doubleClick(await find(target, "click"))),
    hover: (target) => act(async () => (await find(target, "click")).hover()),
    drag: (target, to) => act(async () => drag(await find(target, "click"), await find(to, "click"))),
    fill: (target, value) => act(async () => (await find(target, "fill")).fill(value)),
    select: (target, value) => act(async () => (await find(target, "select")).selectOption(value)),
    check: (target) => act(async () => (await find(target, "check")).check()),
    uncheck: (target) => act(async () => (await find(target, "check")).uncheck()),
    press: (key) => act(() => page().keyboard.press(key)),
    upload: (...file) => act(() => upload(...file)),
    sees,
    /** Leaves time for an error that the last step set off. */
    finish: () => sleep(300).then(expectNoFaults),
  };
}`;

/** The source of what tells a spec about the effects that show in no text. */
export const recorderSource = `{
  install: (context) => context.addInitScript(${installRecorder}, "recorder"),
  read: (page) => page.evaluate(${readMarks}, "recorder").catch(() => ({})),
}`;
