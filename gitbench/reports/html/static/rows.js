// One probe, from the data that probe_rows.py wrote. `patterns` are the words being searched for.

function searchableText(row) {
  const sides = row.sides.flatMap((side) => [side.text, side.why, ...side.folds.map(([, text]) => text)]);
  const context = row.folds.map(([, text]) => text);
  return [row.id, ...row.tags, ...context, row.prompt.join(""), row.expected, ...sides].join("\n");
}

function textBox(className, text, patterns, changed, tag) {
  const matches = patterns.flatMap((pattern) => [...text.matchAll(pattern)]);
  const hits = matches.map((match) => [match.index, match.index + match[0].length]);
  return element("p", className, marked(text, hits, changed, tag));
}

// A fold that holds a hit starts open.
function foldOf([summary, text], patterns) {
  const fold = element("details", "more-text", element("summary", "", summary), textBox("text", text, patterns));
  fold.open = Boolean(fold.querySelector("mark"));
  return fold;
}

function rowElement(record, row, patterns) {
  const about = element(
    "p",
    "about",
    element("b", "", link(addressOf(record, { probe: row.id }), row.id)),
    element("span", "change", row.change),
    row.mustPass ? element("span", "mark", "must pass") : "",
    row.tags.map((tag) => link(addressOf(record, { tag }), tag)),
  );
  const [start, middle, end] = row.prompt;
  const prompt = element("div", "prompt", textBox("text", start, patterns));
  if (middle) {
    const summary = `${thousands(middle.length)} more characters`;
    prompt.append(foldOf([summary, middle], patterns), textBox("text", end, patterns));
  }
  const compared = row.sides.length === 2 && row.change !== "unanswered";
  const changed = compared ? (row.changed ??= differences(row.sides[0].text, row.sides[1].text)) : [];
  const sides = row.sides.map((side, at) =>
    element(
      "div",
      "side",
      element("p", "score", `${side.name} `, element("b", "", side.score)),
      textBox("text reply", side.text, patterns, changed[at], at ? "ins" : "del"),
      textBox("why", side.why, patterns),
      side.folds.map((fold) => foldOf(fold, patterns)),
    ),
  );
  const made = element(
    "li",
    "",
    about,
    element("div", "context", row.folds.map((fold) => foldOf(fold, patterns))),
    prompt,
    element("div", "expected", element("span", "", "Expected"), textBox("text", row.expected, patterns)),
    sides,
  );
  made.dataset.change = row.change;
  return made;
}

// Call once the rows are in the page. A long text scrolls in its box, from its first hit or change.
function fitLongTexts(items) {
  const boxes = items.flatMap((item) => [...item.querySelectorAll(":not(details:not([open])) > .text")]);
  const long = boxes.filter((box) => box.scrollHeight > box.clientHeight + 1);
  for (const box of long) {
    const first = box.querySelector("mark") ?? box.querySelector("del, ins");
    if (first && first.offsetTop > box.clientHeight - 40) box.scrollTop = first.offsetTop - 40;
  }
  for (const box of long) box.tabIndex = 0;
  for (const item of new Set(long.map((box) => box.closest("li")))) {
    const button = element("button", "expand", "Show whole");
    button.addEventListener("click", () => {
      button.textContent = item.classList.toggle("whole") ? "Show less" : "Show whole";
    });
    item.querySelector(".about").append(button);
  }
}
