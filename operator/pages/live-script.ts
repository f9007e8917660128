import { maxLogLines } from "./log-tail.ts";

/**
 * Keeps a run's page up to date. It polls, which passes any proxy, outlives a restart and checks access each time. The
 * markup that it inserts was escaped by the server, as the page's own was.
 */
export const liveScript = `
const [state, log, trouble, spoken] = ["state", "log", "trouble", "spoken"].map((id) => document.getElementById(id));
const say = (element, text) => {
  if (element.textContent !== text) element.textContent = text;
};

function update(news) {
  if (news.state) {
    const focused = state.contains(document.activeElement) && document.activeElement.id;
    state.innerHTML = news.state;
    state.dataset.version = news.version;
    if (focused) document.getElementById(focused)?.focus();
    document.title = news.title;
    say(spoken, news.headline);
  }
  const isAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
  if (String(news.attempt) !== log.dataset.attempt) log.replaceChildren();
  log.insertAdjacentHTML("beforeend", news.lines);
  for (let extra = log.childElementCount - ${maxLogLines}; extra > 0; extra--) log.firstElementChild.remove();
  Object.assign(log.dataset, { attempt: news.attempt, offset: news.offset });
  if (isAtEnd) log.scrollTop = log.scrollHeight;
}

/** Resolves to the pause before the next poll, or to nothing when there is no use in one. */
async function poll() {
  const query = new URLSearchParams({ ...state.dataset, ...log.dataset });
  const reply = await fetch(location.pathname + "/news?" + query, { signal: AbortSignal.timeout(20000) });
  if (reply.status === 401) return say(trouble, "Your session has ended. Reload the page to sign in again.");
  if (reply.status === 403 || reply.status === 404) return say(trouble, (await reply.json()).message);
  if (!reply.ok) throw new Error(reply.statusText);
  const news = await reply.json();
  update(news);
  say(trouble, "");
  return news.isFinished ? 10000 : 1500;
}

function retry() {
  say(trouble, "The operator does not answer. Trying again.");
  return 3000;
}

log.scrollTop = log.scrollHeight;
for (let pause = 1000; pause; pause = document.hidden ? 1000 : await poll().catch(retry)) {
  await new Promise((resolve) => setTimeout(resolve, pause));
}
`;
