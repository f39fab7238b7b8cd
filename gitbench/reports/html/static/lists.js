// A record's list of probes. It shows what the address asks for, and its controls change the address.

const FIRST = 5;
const STEP = 20;
const TYPING_PAUSE = 150;
const NO_FILTERS = { q: "", change: "", tag: "", probe: "" };
const lists = new Map();

async function unpack(base64) {
  const letters = atob(base64);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const lines = (await new Response(stream).text()).split("\n");
  return lines.slice(0, -1).map((line) => JSON.parse(line));
}

// A promise of the record's list, or of null where it has none. Its data is unpacked once.
function listOf(record) {
  if (!lists.has(record)) {
    const source = document.querySelector(`script[data-rows="${record}"]`);
    const box = document.querySelector(`.evidence[data-record="${record}"]`);
    const can = source && box && "DecompressionStream" in window;
    lists.set(record, can ? unpack(source.textContent).then((rows) => new ProbeList(box, rows)) : null);
  }
  return Promise.resolve(lists.get(record));
}

class ProbeList {
  constructor(box, rows) {
    Object.assign(this, { box, rows, record: box.dataset.record, list: box.querySelector(".rows") });
    const [filters, found, more] = document.getElementById("controls").content.cloneNode(true).children;
    [this.search, this.change, this.tag] = filters.children;
    [this.status, this.wider, this.clear] = found.children;
    this.more = more;
    this.clear.href = addressOf(this.record, {});

    const changes = new Set(rows.map((row) => row.change));
    this.change.hidden = found.querySelector(".differs").hidden = rows[0].sides.length === 1;
    if (!changes.has("unchanged")) this.change.querySelectorAll("[value=unchanged], [value=all]").forEach((each) => each.remove());
    for (const name of [...new Set(rows.flatMap((row) => row.tags))].sort()) this.tag.add(new Option(name, name));
    this.tag.hidden = this.tag.length === 1;

    this.search.addEventListener("input", () => {
      clearTimeout(this.typing);
      this.typing = setTimeout(() => this.changeSearch(), TYPING_PAUSE);
    });
    this.change.addEventListener("change", () => this.changeAddress(false));
    this.tag.addEventListener("change", () => this.changeAddress(false));
    more.addEventListener("click", () => this.showMore());

    box.querySelector(".needs-script")?.remove();
    this.list.before(filters, found);
    this.list.after(more);
    this.show(NO_FILTERS);
  }

  // A whole search is one step of the history, however many keys it takes.
  changeSearch() {
    const { name, filters } = readAddress();
    this.changeAddress(name === this.record && Boolean(filters.q && this.search.value));
  }

  changeAddress(replace) {
    const filters = { q: this.search.value, change: this.change.value, tag: this.tag.value };
    go(addressOf(this.record, filters), { replace, stay: true });
  }

  show(filters) {
    if (JSON.stringify(filters) === JSON.stringify(this.filters)) return;
    this.filters = filters;
    const { q, change, tag, probe } = filters;
    if (this.search.value !== q) this.search.value = q;
    if (tag && ![...this.tag.options].some((option) => option.value === tag)) this.tag.add(new Option(tag, tag));
    [this.change.value, this.tag.value] = [change, tag];

    const words = q.split(/\s+/).filter(Boolean).map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
    this.patterns = words.map((word) => new RegExp(word, "gi"));
    const found = this.rows.filter(
      (row) =>
        (!probe || row.id === probe) &&
        (!tag || row.tags.includes(tag)) &&
        this.patterns.every((pattern) => (row.searchable ??= searchableText(row)).search(pattern) >= 0),
    );
    const wanted = (row) => (change ? row.change === change : row.change !== "unchanged");
    this.matches = probe || change === "all" ? found : found.filter(wanted);

    const others = found.length - this.matches.length;
    const filtered = Object.values(filters).some(Boolean);
    this.wider.hidden = !others || Boolean(change);
    this.wider.textContent = `Show ${thousands(others)} unchanged too`;
    this.wider.href = addressOf(this.record, { ...filters, change: "all" });
    this.clear.hidden = !filtered;
    this.list.replaceChildren();
    this.showUpTo(filtered ? STEP : FIRST);
  }

  showUpTo(count) {
    const rows = this.matches.slice(this.list.children.length, count);
    const added = rows.map((row) => rowElement(this.record, row, this.patterns));
    this.list.append(...added);
    fitLongTexts(added);
    const [shown, total] = [this.list.children.length, this.matches.length];
    const none = this.wider.hidden ? "Nothing on this page matches." : "No flip matches.";
    const leftOut = Number(this.box.dataset.leftOut);
    const unsearched = leftOut ? ` ${thousands(leftOut)} more probes are not on this page.` : "";
    this.status.textContent = (total ? `Showing ${thousands(shown)} of ${thousands(total)}.` : none) + unsearched;
    this.more.hidden = shown === total;
  }

  showMore() {
    const shown = this.list.children.length;
    this.showUpTo(shown + STEP);
    // Reading goes on from the first new row, and the button may be gone.
    this.list.children[shown].tabIndex = -1;
    this.list.children[shown].focus({ preventScroll: true });
  }
}
