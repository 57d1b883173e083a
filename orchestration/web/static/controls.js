import { capital, chips, el, fitted, newId, table } from "./elements.js";

const MOST_CHIPS = 30;

// The form of one action. It keeps what is chosen in `values`, which may hold earlier choices.
// `act(name, values)` makes the move, and `refresh(open)` says whether the person may move now.
export function actionForm(control, others, values, act) {
  const offered = (field) =>
    field.kind === "text" || field.choices.some((choice) => choice.value === values[field.name]);
  control.fields.filter((field) => !offered(field)).forEach((field) => delete values[field.name]);
  const bare = !control.fields.length;
  let open = false;
  const button = el(control.quits ? "button.md-quiet" : "button", { type: "button" },
    capital(control.quits && bare ? control.help : control.name));
  const refresh = (now = open) => {
    open = now;
    button.disabled = !open || control.fields.some((field) => !values[field.name]);
  };
  const set = (field, value) => {
    values[field.name] = value;
    refresh();
  };
  button.onclick = () => {
    if (control.asks_first && !confirm(`Do you want to ${control.help}?`)) return;
    act(control.name, Object.fromEntries(control.fields.map(({ name }) => [name, values[name]])));
  };
  if (bare) {
    const help = el("span.md-hint", {}, capital(control.help));
    return { node: control.quits ? button : el(".md-plain", {}, button, help), refresh, bare };
  }

  const chosen = el("p.md-picked", {}, "Click a row of your table.");
  const pickRow = (index) => {
    control.fields.forEach((field, place) => set(field, control.rows[index][place]));
    chosen.textContent = control.rows[index].join(" · ");
  };
  const picked = () => control.rows.findIndex((row) =>
    control.fields.every((field, place) => values[field.name] === row[place]));
  if (picked() >= 0) pickRow(picked());
  else if (control.rows.length) control.fields.forEach((field) => delete values[field.name]);

  const names = control.fields.map((field) => field.name);
  const shares = control.fields.filter((field) => field.kind === "share");
  const rest = control.fields.filter((field) => field.kind !== "share");
  const body = control.in_table ? chosen
    : control.rows.length ? table(names, control.rows, pickRow, picked())
      : control.grid ? gridForm(control, values, set)
        : [shares.length > 0 && splitForm(shares, others, values, set),
          ...rest.map((field) => fieldInput(field, values[field.name], set))];
  const node = el("section.md-card.md-form", {}, el("h2", {}, capital(control.help)), body, button);
  return { node, refresh, picked, pickRow: control.in_table && pickRow };
}

function chooser(label, choices, value, onPick) {
  const labels = choices.map((choice) => choice.label);
  const picked = choices.findIndex((choice) => choice.value === value);
  if (picked >= 0) onPick(choices[picked]);
  if (choices.length <= MOST_CHIPS) {
    return chips(label, labels, picked, (index) => onPick(choices[index]));
  }
  const onchange = (event) => onPick(choices[event.target.selectedIndex - 1]);
  return el("select", { "aria-label": label, onchange },
    el("option", { disabled: true, selected: picked < 0 }, "Choose…"),
    labels.map((text, index) => el("option", { selected: index === picked }, text)));
}

function fieldInput(field, value, set) {
  const label = capital(field.name);
  if (field.kind === "choice") {
    const onPick = (choice) => set(field, choice.value);
    return el(".md-field", {}, el("span", {}, label), chooser(label, field.choices, value, onPick));
  }
  const list = newId();
  const oninput = (event) => set(field, event.target.value.trim());
  return el("label.md-field", {},
    el("span", {}, label),
    el("input", { type: "text", maxLength: 200, value: value ?? "", list, oninput }),
    el("datalist", { id: list }, field.choices.map(({ value }) => el("option", { value }))));
}

// One cell is picked in each column. The cells show the figures of the private table.
function gridForm({ fields, grid }, values, set) {
  const groups = fields.map(newId);
  const line = ([value, ...figures]) => {
    const cell = (field, place) =>
      el("td", {}, el("label.md-chip", {},
        el("input", {
          type: "radio", name: groups[place], checked: values[field.name] === value,
          "aria-label": `${field.name}: ${value}`, onchange: () => set(field, value),
        }),
        el("span", {}, figures[place] || "·")));
    return el("tr", {}, el("th", { scope: "row" }, value), fields.map(cell));
  };
  const head = grid.columns.map((column) => el("th", { scope: "col" }, capital(column)));
  return [
    el("p.md-hint", {}, "Pick one cell in each column."),
    fitted(head.length, el("table.md-grid", {},
      el("thead", {}, el("tr", {}, head)), el("tbody", {}, grid.rows.map(line)))),
  ];
}

function splitForm(fields, others, values, set) {
  const priced = fields.every((field) => field.choices[0].points !== null);
  const points = {};
  const tidy = (number) => String(Number(number.toFixed(6)));
  const total = el("output", {}, "–");
  const line = (field) => {
    const [rest, worth] = [el("td", {}, "–"), el("td", {}, "–")];
    const onPick = (choice) => {
      set(field, choice.value);
      rest.textContent = choice.rest;
      if (!priced) return;
      points[field.name] = choice.points;
      worth.textContent = tidy(choice.points);
      total.textContent = tidy(Object.values(points).reduce((sum, part) => sum + part));
    };
    return el("tr", {},
      el("th", { scope: "row" }, capital(field.name)),
      el("td", {}, chooser(`Your ${field.name}`, field.choices, values[field.name], onPick)),
      rest, priced && worth);
  };
  const head = ["You get", `${others} gets`, ...(priced ? ["Your points"] : [])];
  return el("table.md-split", {},
    el("thead", {}, el("tr", {}, el("td"), head.map((text) => el("th", { scope: "col" }, text)))),
    el("tbody", {}, fields.map(line)),
    priced && el("tfoot", {}, el("tr", {},
      el("th", { colSpan: 3, scope: "row" }, "In all"), el("td", {}, total))));
}

// It keeps the chosen ratings in the array `ratings`, which may hold earlier choices.
export function ratingForm(questions, button, ratings, submit) {
  questions.forEach((_, index) => (ratings[index] ??= null));
  const scale = Array.from({ length: 11 }, (_, value) => String(value));
  const send = el("button", { onclick: () => submit(ratings) }, button);
  send.disabled = ratings.includes(null);
  const question = (text, index) =>
    el(".md-question", {},
      el("p", {}, text),
      chips(text, scale, ratings[index], (value) => {
        ratings[index] = value;
        send.disabled = ratings.includes(null);
      }),
      el(".md-ends", {}, el("span", {}, "0 = not at all"), el("span", {}, "10 = extremely")));
  return [...questions.map(question), send];
}
