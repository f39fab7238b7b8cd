// The address is #ID or #ID?q=WORDS&change=worse&tag=NAME&probe=ID, and the page follows it.
// Each step of the history also remembers what was open and how far down the reader was.

function addressOf(record, filters) {
  const query = new URLSearchParams(Object.entries(filters).filter(([, value]) => value)).toString();
  return `#${record}${query && "?"}${query}`;
}

function readAddress() {
  const [, name, query] = location.hash.match(/^#?([^?]*)\??(.*)$/s);
  const given = new URLSearchParams(query);
  const filters = Object.fromEntries(Object.keys(NO_FILTERS).map((key) => [key, given.get(key) ?? ""]));
  // A whole commit ID leads to the same place as the short one.
  return { name: name.match(/^(?:r-)?([0-9a-f]{10})[0-9a-f]*$/)?.[1] ?? name, filters };
}

let visits = 0;
let settled = false;

function rememberPlace() {
  if (!settled) return;
  const open = [...document.querySelectorAll("details[open]:not(.more-text)")].map((fold) => folds.indexOf(fold));
  const boxes = [...document.querySelectorAll(".evidence:has(.filters)")];
  const shown = Object.fromEntries(boxes.map((box) => [box.dataset.record, box.querySelector(".rows").children.length]));
  history.replaceState({ y: scrollY, open, shown }, "");
}

// With `stay`, the page does not scroll: the reader is using a control.
function go(address, { replace = false, stay = false } = {}) {
  if (!replace) rememberPlace();
  if (replace || address === location.hash) history.replaceState(null, "", address);
  else history.pushState(null, "", address);
  followAddress(stay);
}

function visibleLists() {
  const boxes = [...document.querySelectorAll(".evidence")].filter((box) => !box.closest("details:not([open])"));
  return Promise.all(boxes.map((box) => listOf(box.dataset.record)));
}

async function followAddress(stay = false) {
  const visit = ++visits;
  settled = false;
  const [{ name, filters }, place] = [readAddress(), history.state];
  const target = document.getElementById(name);
  if (place) folds.forEach((fold, at) => (fold.open = place.open.includes(at)));
  else if (target instanceof HTMLDetailsElement) target.open = true;
  showIfMissing(target ? "" : name);

  const shown = (await visibleLists()).filter(Boolean);
  if (visit !== visits) return;
  for (const list of shown) {
    list.show(list.record === name ? filters : NO_FILTERS);
    if (place?.shown[list.record]) list.showUpTo(place.shown[list.record]);
  }
  const filtered = Object.values(filters).some(Boolean) && shown.find((list) => list.record === name);
  if (place) scrollTo(0, place.y);
  else if (!stay) arriveAt(filtered ? filtered.box : target);
  settled = true;
}

// Focus moves too, as it would for a plain link, so that Tab goes on from there.
function arriveAt(target) {
  if (!target) return;
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
  target.scrollIntoView();
}

function showIfMissing(name) {
  document.getElementById("not-here")?.remove();
  if (!/^[0-9a-f]{10}$/.test(name)) return;
  const warning = element("p", "warning unsure", `The record ${name} is not on this page.`);
  document.querySelector("main").prepend(Object.assign(warning, { id: "not-here" }));
}

const folds = [...document.querySelectorAll("details:not(.more-text)")];
let remembering;

function rememberSoon() {
  clearTimeout(remembering);
  remembering = setTimeout(rememberPlace, 150);
}

document.addEventListener("click", (event) => {
  const anchor = event.target.closest("a[href^='#']");
  if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  go(anchor.getAttribute("href"), { stay: Boolean(anchor.closest(".found")) });
});
// A list's data is unpacked only once it can be seen.
document.addEventListener("toggle", (event) => event.target.matches(".attempt[open]") && visibleLists(), true);
document.addEventListener("toggle", rememberSoon, true);
addEventListener("scroll", rememberSoon);
addEventListener("popstate", () => followAddress());
history.scrollRestoration = "manual";
followAddress();
