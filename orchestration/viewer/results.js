// The run's results: its contents, tables that sort, and plots.

function showResults() {
  const parts = run.tables.map((data) => [data.title, resultsTable(data), data.notes.map((note) => el("p.muted", note))]);
  if (run.plots.length) parts.splice(1, 0, ["Plots", el("div.plots", run.plots.map(plot))]);
  const sections = parts.map(([title, ...body], n) =>
    Object.assign(el("section", el("h2", title), body), { id: `results-${n + 1}` }),
  );
  const contents = parts.length > 1 && contentsOf(parts.map(([title]) => title));
  const none = el("p.notice", "No game of this run has finished.");
  fill("results", contents, parts.length ? sections : none);
}

// Titles like "TASK: results" share a line with the others of their task.
function contentsOf(titles) {
  const links = titles.map((title, n) => {
    const [, task, rest] = title.match(/^(?:(\S+): )?(.*)$/s);
    return { task, link: Object.assign(el("a", rest), { href: `#results=${n + 1}` }) };
  });
  const groups = [...Map.groupBy(links, ({ task }) => task)].sort(([one], [other]) => !one - !other);
  const lines = groups.map(([task, own]) => el("p", task && el("b", task), own.map(({ link }) => link)));
  return Object.assign(el("nav", lines), { id: "contents", ariaLabel: "Contents" });
}

function plot({ name, title, source }) {
  const image = Object.assign(new Image(), { src: source, alt: title });
  const link = Object.assign(el("a", `Save ${name}.svg`), { href: source, download: `${name}.svg` });
  return el("figure", image, el("figcaption", link));
}

function resultsTable({ columns, rows, keys, best }) {
  const figure = (entry) => {
    const [, value, limits] = entry.match(/^(.*?)( \[[^[\]]*\])?$/s);
    return el(entry.length > 32 ? "span" : "span.figure", value, limits && el("span.muted", limits));
  };
  const name = (entry, isBest) => el("b", entry, isBest && el("span.star", " ★"));
  const body = rows.map((row, at) =>
    row.map((entry, n) => (n < keys ? name(entry, n === 0 && best.includes(at)) : figure(entry))),
  );
  const buttons = columns.map((column) => (column && rows.length > 1 ? el("button", column) : column));
  const drawn = table(buttons, body);
  const [headings, lines] = [[...drawn.querySelectorAll("th")], [...drawn.querySelectorAll("tbody tr")]];
  headings.forEach((heading, column) =>
    heading.querySelector("button")?.addEventListener("click", () => {
      // A third click brings back the report's own order.
      const [first, second] = column < keys ? ["ascending", "descending"] : ["descending", "ascending"];
      const order = heading.ariaSort === first ? second : heading.ariaSort ? null : first;
      for (const other of headings) other.ariaSort = other === heading ? order : null;
      const numbers = [...rows.keys()];
      if (order) numbers.sort((a, b) => compared(rows[a][column], rows[b][column], order === "ascending" ? 1 : -1));
      drawn.querySelector("tbody").replaceChildren(...numbers.map((number) => lines[number]));
    }),
  );
  return drawn;
}

// Figures compare as numbers, and come before entries that have none, whichever the direction.
function compared(one, other, direction) {
  const [a, b] = [one, other].map((entry) => Number.parseFloat(entry.replace(/^<|,(?=\d{3})/g, "")));
  if (Number.isNaN(a) !== Number.isNaN(b)) return Number.isNaN(a) ? 1 : -1;
  return direction * (a - b || one.localeCompare(other, "en", { numeric: true }));
}
