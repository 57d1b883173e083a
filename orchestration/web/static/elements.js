const MOST_SQUEEZED = 5;

// Every text enters the page as a text node, so that no markup in it is ever obeyed.
export function el(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = document.createElement(name || "div");
  if (classes.length) node.className = classes.join(" ");
  for (const [key, value] of Object.entries(properties)) {
    if (key.startsWith("aria-") || key === "role" || key === "list") node.setAttribute(key, value);
    else node[key] = value;
  }
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

// Rebuilds a part only when its data has changed, which keeps focus, scrolling and choices.
export function fill(node, data, build) {
  const mark = JSON.stringify(data);
  if (node.mark === mark) return false;
  node.mark = mark;
  node.replaceChildren(...[build()].flat(2).filter(Boolean));
  return true;
}

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const paragraphs = (texts) => texts.map((text) => el("p", {}, text));
let ids = 0;
export const newId = () => `id-${ids++}`;

// A row of radio buttons. None is chosen, unless `picked` is the index of one.
export function chips(label, labels, picked, onPick) {
  const name = newId();
  const chip = (text, index) =>
    el("label.md-chip", {},
      el("input", { type: "radio", name, checked: index === picked, onchange: () => onPick(index) }),
      el("span", {}, text));
  return el(".md-chips", { role: "radiogroup", "aria-label": label }, labels.map(chip));
}

// With `onPick`, a click on a row picks it. `picked` is the index of the row chosen at first.
export function table(columns, rows, onPick, picked) {
  const name = newId();
  const line = (row, index) => {
    const cells = row.map((cell) => el("td", {}, cell));
    if (!onPick) return el("tr", {}, cells);
    const onchange = () => onPick(index);
    const radio = el("input",
      { type: "radio", name, checked: index === picked, "aria-label": row.join(", "), onchange });
    const onclick = (event) => event.target === radio || radio.click();
    return el("tr.md-pickable", { onclick }, el("td.md-radio", {}, radio), cells);
  };
  const head = columns.map((column) => el("th", { scope: "col" }, capital(column)));
  return fitted(columns.length, el("table", {},
    el("thead", {}, el("tr", {}, onPick && el("td.md-radio"), head)),
    el("tbody", {}, rows.map(line))));
}

// A table that is too wide gets small type. If that is not enough, a few columns squeeze their
// headings and at last break their values. Many turn their headings, and may scroll sideways.
export function fitted(columns, tableNode) {
  const node = el(".md-scroll", {}, tableNode);
  const remedies = ["md-small", ...(columns <= MOST_SQUEEZED ? ["md-tight", "md-broken"] : ["md-wide"])];
  new ResizeObserver(() => requestAnimationFrame(() => {
    node.classList.remove(...remedies);
    remedies.forEach((name) => node.classList.toggle(name, node.scrollWidth > node.clientWidth));
  })).observe(node);
  return node;
}
