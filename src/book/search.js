// Searches TOPICS, which topics.js declares: a page opened from a file may load a script, but may not fetch.
"use strict";

const MOST_SHOWN = 50;
const box = document.getElementById("search");
const results = document.getElementById("results");

/** The topics that hold every word. An exact name comes first, and then names that hold the words. */
function matching(query) {
  const words = query.toLowerCase().replaceAll("§", "").split(/\s+/).filter(Boolean);
  const holdsAll = text => words.every(word => text.toLowerCase().includes(word));
  const rank = ({ name }) => (name === words.join(" ") ? 0 : holdsAll(name) ? 1 : 2);
  const found = TOPICS.filter(topic => holdsAll(`${topic.name} ${topic.summary} ${topic.keywords}`));
  return found.sort((one, other) => rank(one) - rank(other));
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function show() {
  const query = box.value.trim();
  const found = matching(query);
  const row = ({ link, name, kind, summary }) =>
    element("a", { href: link }, element("code", {}, name), element("span", { className: "soft" }, ` ${kind} `), summary);
  results.replaceChildren(...found.slice(0, MOST_SHOWN).map(row));
  if (found.length === 0) results.append(element("p", {}, `Nothing matches ${query}`));
  if (found.length > MOST_SHOWN) results.append(element("p", {}, `and ${found.length - MOST_SHOWN} more`));
  results.hidden = query === "";
}

box.addEventListener("input", show);
box.addEventListener("focus", show);
document.addEventListener("click", event => (results.hidden ||= event.target !== box));
document.addEventListener("keydown", event => {
  const stops = [box, ...results.querySelectorAll("a")];
  const at = stops.indexOf(document.activeElement);
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "/" && at !== 0) box.focus();
  else if (event.key === "Escape") results.hidden = true;
  else if (results.hidden || at < 0) return;
  else if (event.key === "Enter" && at === 0) stops[1]?.click();
  else if (step) stops[at + step]?.focus();
  else return;
  event.preventDefault();
});
