"use strict";

const STEP = 50;

// Rows are copies of one that came as markup, and take a ledger's words only as text.
function rowFrom(model, [change, tags, texts]) {
  const row = model.cloneNode(true);
  row.dataset.change = row.querySelector(".change").textContent = change;
  row.querySelector(".tags").textContent = tags.join(", ");
  row.querySelectorAll(".slot").forEach((slot, at) => (slot.textContent = texts[at]));
  return row;
}

function addFilters(source) {
  const entries = JSON.parse(source.textContent);
  const list = source.parentNode.querySelector(".rows");
  source.remove();

  const [filters, more] = document.getElementById("controls").content.cloneNode(true).children;
  const [search, change, tag] = filters.children;
  const [status, button] = more.children;
  const model = list.firstElementChild;
  const first = list.children.length;
  const tags = [...new Set(entries.flatMap((entry) => entry[1]))].sort();
  for (const name of tags) tag.add(new Option(name, name));
  tag.hidden = !tags.length;
  change.hidden = !model.dataset.change;

  let matches = entries;
  let haystacks;

  function showUpTo(count) {
    const added = matches.slice(list.children.length, count);
    list.append(...added.map((entry) => rowFrom(model, entry)));
    const [shown, total] = [list.children.length, matches.length].map((n) => n.toLocaleString("en"));
    status.textContent = matches.length ? `Showing ${shown} of ${total}` : "Nothing matches";
    button.hidden = list.children.length === matches.length;
  }

  function filter() {
    const words = search.value.toLowerCase().split(/\s+/);
    haystacks ??= entries.map((entry) => entry.flat().join("\n").toLowerCase());
    matches = entries.filter(
      (entry, at) =>
        (!change.value || entry[0] === change.value) &&
        (!tag.value || entry[1].includes(tag.value)) &&
        words.every((word) => haystacks[at].includes(word)),
    );
    list.replaceChildren();
    showUpTo(matches.length === entries.length ? first : STEP);
  }

  search.addEventListener("input", filter);
  change.addEventListener("change", filter);
  tag.addEventListener("change", filter);

  button.addEventListener("click", () => {
    const shown = list.children.length;
    showUpTo(shown + STEP);
    // Reading goes on from the first new row, and the button may be gone.
    list.children[shown].tabIndex = -1;
    list.children[shown].focus({ preventScroll: true });
  });

  list.before(filters);
  list.after(more);
  showUpTo(first);
}

// A list's data is parsed only once it can be seen.
function prepare(scope) {
  for (const source of scope.querySelectorAll(".evidence > script")) {
    if (!source.closest("details:not([open])")) addFilters(source);
  }
}

function openTarget() {
  const target = document.getElementById(location.hash.slice(1));
  if (target instanceof HTMLDetailsElement) target.open = true;
}

document.addEventListener("toggle", (event) => prepare(event.target), true);
addEventListener("hashchange", openTarget);
openTarget();
prepare(document);
