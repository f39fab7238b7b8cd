"use strict";
// The files of this folder are joined into one script, and this one comes first.

// Strings among the children become text, so a ledger's words are never markup.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  for (const child of children.flat()) made.append(child);
  return made;
}

function link(href, text) {
  return Object.assign(element("a", "", text), { href });
}

function thousands(number) {
  return number.toLocaleString("en");
}

// The text in pieces. Each range is [start, end]: `changed` ones get `tag`, and hits get <mark>.
function marked(text, hits, changed = [], tag = "") {
  const [CHANGED, HIT] = [1, 2];
  const flags = new Uint8Array(text.length);
  for (const [start, end] of changed) flags.fill(CHANGED, start, end);
  for (const [start, end] of hits) flags.fill(HIT, start, end);
  const pieces = [];
  for (let start = 0, end = 1; start < text.length; end++) {
    if (end < text.length && flags[end] === flags[start]) continue;
    const piece = text.slice(start, end);
    pieces.push(flags[start] ? element(flags[start] === HIT ? "mark" : tag, "", piece) : piece);
    start = end;
  }
  return pieces;
}
