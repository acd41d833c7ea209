const { values } = data;
const cells = data.cells.map(([id, subject, provider, answer, findings, sections, command]) => {
  const [fixture, variant, core] = values[subject];
  const [status, verdict, label, meaning, isIncomplete] = values[answer];
  command ??= `tfmatrix repro ${id}`;
  provider = values[provider];
  return { id, fixture, variant, core, provider, status, verdict, label, meaning, isIncomplete, findings, sections, command };
});
const cellsById = new Map(cells.map((cell) => [cell.id, cell]));

// The page as a tree: fixtures, their groups of strips, the strips, and their tiles.
function part(node, [selector, ...deeper]) {
  if (selector) return { node, parts: [...node.querySelectorAll(selector)].map((inner) => part(inner, deeper)) };
  const tile = { node, cells: (node.dataset.cells?.trim().split(" ") ?? []).map((at) => cells[at]) };
  for (const cell of tile.cells) cell.tile = tile;
  return tile;
}
const fixtures = part(byId("fixtures"), [".fixture", ".strips", ".strip", ".tile"]).parts;

// Filters

const textOf = (value) => (typeof value === "string" ? value : Object.values(value).map(textOf).join(" "));
const searchable = values.map((value) => (value.mute ? "" : textOf(value).toLowerCase()));

function mentions(cell, word) {
  cell.words ??= [cell.id, cell.core, cell.provider, cell.label, cell.isIncomplete ? "incomplete" : ""].join(" ").toLowerCase();
  const found = (at) => searchable[at].includes(word);
  return cell.words.includes(word) || cell.findings.some(found) || cell.sections.some(found);
}

// Hides what holds no match, and returns how many cells match.
function prune(branch, matches, isFiltered) {
  let count = 0;
  if (branch.cells) {
    const matching = branch.cells.filter(matches);
    count = matching.length;
    branch.opens = matching.at(-1);
  }
  for (const inner of branch.parts ?? []) count += prune(inner, matches, isFiltered);
  const hidden = isFiltered && !count;
  if (branch.node.hidden !== hidden) branch.node.hidden = hidden;
  return count;
}

function filter() {
  const words = byId("text").value.toLowerCase().replaceAll("`", "").split(/\s+/).filter(Boolean);
  const [verdict, core] = [byId("verdict").value, byId("core").value];
  const isFiltered = Boolean(words.length || verdict || core);
  let total = 0;
  for (const fixture of fixtures) {
    fixture.words ??= (fixture.node.querySelector(".description")?.textContent ?? "").toLowerCase();
    const sought = words.filter((word) => !fixture.words.includes(word));
    const matches = (cell) =>
      (!core || cell.core === core) &&
      (!verdict || verdict === cell.verdict || (verdict === "is:incomplete" ? cell.isIncomplete : verdict === `is:${cell.status}`)) &&
      sought.every((word) => mentions(cell, word));
    total += prune(fixture, matches, isFiltered);
  }
  byId("matches").value = isFiltered ? `${number(total)} of ${number(cells.length)} cells match` : "";
  byId("nothing").hidden = total > 0 || !isFiltered;
}

// One cell

const dialog = byId("cell");
const list = (lines) => lines.length && element("ul", {}, lines.map((line) => element("li", {}, prose(line))));
const listing = (lines) => lines.length &&
  element("pre", {}, lines.map(([className, text]) => element("div", { className }, breakable(text))));

function copyable(text, className = "") {
  const shown = element("pre", { className }, className ? text : breakable(text));
  const button = element("button", {}, "Copy");
  button.addEventListener("click", () => {
    getSelection().selectAllChildren(shown);
    navigator.clipboard?.writeText(text).then(() => { button.textContent = "Copied"; }, () => {});
  });
  return element("div", { className: "bar" }, shown, button);
}

function findingView({ title, facts, lead, text, source, diff, notes, snippets, more = [] }) {
  return element("article", {},
    element("h3", {}, prose(title)),
    element("p", { className: "muted" }, breakable(facts)),
    lead.map((line) => element("p", {}, prose(line))),
    element("pre", {}, breakable(text)),
    listing(source.map(([line, code, culprit]) =>
      [culprit ? "culprit" : "", `${culprit ? ">" : " "}${String(line).padStart(4)}  ${code}`])),
    listing(diff.map((line) => [{ "+": "added", "-": "removed" }[line[0]] ?? "", line])),
    list(notes),
    snippets.map(([heading, code]) => [element("h4", {}, heading), copyable(code, "lines")]),
    more.length && element("details", {}, element("summary", {}, `${number(more.length)} more like it`), more.map(findingView)));
}

function releasePicker(cell) {
  const alike = cell.tile.cells;
  const differ = alike.some((other) => other.variant !== cell.variant);
  const options = alike.map((other) =>
    element("option", { value: other.id, selected: other === cell },
      [other.provider, other.core].filter(Boolean).join(" on "), differ && `, ${other.variant}: ${other.verdict}`));
  const picker = element("select", { id: "release", ariaLabel: "Cell in this range" }, options);
  picker.addEventListener("change", () => openCell(picker.value));
  return options.length > 1 && picker;
}

function cellView(cell) {
  const sections = cell.sections.map((at) => values[at]);
  const variant = cell.variant === "default" ? "" : `variant ${cell.variant}`;
  const body = ({ lines, code }) => (code ? copyable(lines.join("\n"), "lines") : list(lines));
  const where = data.commit ? `a clone at commit ${data.commit.slice(0, 9)}` : "the folder that was tested";
  return [
    element("p", {},
      element("span", { className: `pill ${cell.status}` }, cell.label),
      breakable([cell.provider, cell.core, variant].filter(Boolean).join(" · "))),
    element("p", { className: "muted" }, cell.meaning),
    releasePicker(cell),
    sections.filter(({ first }) => first).map((section) => [element("h3", {}, section.title), body(section)]),
    cell.findings.map((at) => findingView(values[at])),
    cell.verdict !== "skipped" && [
      element("h3", {}, "Run it by hand"),
      copyable(cell.command),
      element("p", { className: "muted" }, `In ${where}, with tfmatrix installed.`),
    ],
    sections.filter(({ first }) => !first).map((section) =>
      element("details", { open: section.lines.length === 1 }, element("summary", {}, section.title), body(section))),
  ];
}

let shown;

function showChosenCell() {
  const id = chosen("cell");
  if (id === null) return dialog.close();
  const focused = document.activeElement.id;
  shown = cellsById.get(id);
  const title = element("h2", { id: "cell-title" }, breakable(shown?.fixture ?? "No such cell"));
  const close = element("button", { id: "close", onclick: () => dialog.close() }, "Close");
  dialog.replaceChildren(element("div", {},
    element("div", { className: "bar" }, title, close),
    shown ? cellView(shown) : element("p", {}, breakable(`This report does not hold ${id}.`))));
  if (!dialog.open) dialog.showModal();
  ((focused === "release" && byId(focused)) || close).focus();
}

function openCell(id) {
  choose({ cell: id });
  showChosenCell();
}

document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#cell="]');
  if (!link || !isPlainClick(event)) return;
  event.preventDefault();
  const id = new URLSearchParams(link.hash.slice(1)).get("cell");
  openCell((link.dataset.cells && cellsById.get(id)?.tile.opens?.id) || id);
});

// A drag that selects text and ends on the backdrop is a click on the dialog too.
let isOnBackdrop = false;
dialog.addEventListener("pointerdown", (event) => { isOnBackdrop = event.target === dialog; });
dialog.addEventListener("pointerup", (event) => { isOnBackdrop &&= event.target === dialog; });
dialog.addEventListener("click", () => isOnBackdrop && dialog.close());
dialog.addEventListener("close", () => {
  if (dialog.open) return;
  isOnBackdrop = false;
  choose({ cell: null });
  if (document.activeElement === document.body || dialog.contains(document.activeElement)) shown?.tile.node.focus();
});
addEventListener("hashchange", showChosenCell);
connectFilters(filter);
showChosenCell();
