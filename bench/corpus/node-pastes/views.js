export const escapeHtml = (text) => text.replace(/[&<>"]/g, (char) => `&#${char.charCodeAt(0)};`);

export function preview(text, length = 40) {
  const [line] = text.split("\n");
  return line.length > length ? `${line.slice(0, length)}…` : line;
}

const page = (title, body) => `<!doctype html>
<html lang="en"><meta charset="utf-8"><title>${escapeHtml(title)}</title>
<nav><a href="/">New paste</a> <a href="/about">About</a></nav>
<h1>${escapeHtml(title)}</h1>${body}</html>`;

const item = (paste) =>
  `<li><a href="/p/${paste.id}">${escapeHtml(paste.title)}</a> ${escapeHtml(preview(paste.text))}`;

const form = `<form method="post" action="/p">
<label>Title <input name="title"></label>
<label>Text <textarea name="text" required></textarea></label>
<button>Save</button></form>`;

export const home = (pastes) => page("Pastes", `${form}<ul>${pastes.map(item).join("")}</ul>`);
export const about = () => page("About", "<p>Anyone with the link can read a paste.</p>");

export function show(paste) {
  const links = `<a href="/p/${paste.id}/raw">Raw</a>`;
  return page(paste.title, `<p>${paste.created} ${links}</p><pre>${escapeHtml(paste.text)}</pre>`);
}
