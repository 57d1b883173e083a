// Building elements. Everything from the run enters the page through these, and only as text.

const byId = (id) => document.getElementById(id);
const run = JSON.parse(byId("run").textContent);
const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

// `kind` is a tag with any classes, like "p.muted".
function el(kind, ...children) {
  const [tag, ...classes] = kind.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...present(children));
  return element;
}

function svgEl(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...present(children));
  return element;
}

function fill(id, ...children) {
  byId(id).replaceChildren(...present(children));
}

function table(columns, rows) {
  const head = el("thead", el("tr", columns.map((column) => el("th", column))));
  const body = el("tbody", rows.map((row) => el("tr", row.map((entry) => el("td", entry)))));
  return el("div.scrolls", el("table", head, body));
}

const seatClass = (seat) => `seat${seat % 6}`;
const nameOf = (game, seat) => el(`b.name.${seatClass(seat)}`, game.names[seat]);
const percent = (chance) => `${Math.round(100 * chance)}%`;
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
