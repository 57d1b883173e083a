import { capital, chips, el, newId, table } from "./elements.js";

const MOST_CHIPS = 30;

// The form of one action. `act(name, values)` makes the move, and `refresh(open)` says whether
// the person may move now.
export function actionForm(control, others, act) {
  const values = {};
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
    if (!control.quits || confirm(`Do you want to ${control.help}?`)) act(control.name, values);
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
  let body;
  if (control.in_table) body = chosen;
  else if (control.rows.length) body = table(control.fields.map((b) => b.name), control.rows, pickRow);
  else {
    const shares = control.fields.filter((field) => field.kind === "share");
    const rest = control.fields.filter((field) => field.kind !== "share");
    body = [shares.length > 0 && splitForm(shares, others, set), ...rest.map((b) => fieldInput(b, set))];
  }
  const node = el("section.md-card.md-form", {}, el("h2", {}, capital(control.help)), body, button);
  return { node, refresh, pickRow: control.in_table && pickRow };
}

function chooser(label, choices, onPick) {
  const labels = choices.map((choice) => choice.label);
  if (choices.length <= MOST_CHIPS) return chips(label, labels, (index) => onPick(choices[index]));
  const onchange = (event) => onPick(choices[event.target.selectedIndex - 1]);
  return el("select", { "aria-label": label, onchange },
    el("option", { disabled: true, selected: true }, "Choose…"),
    labels.map((text) => el("option", {}, text)));
}

function fieldInput(field, set) {
  const label = capital(field.name);
  if (field.kind === "choice") {
    const onPick = (choice) => set(field, choice.value);
    return el(".md-field", {}, el("span", {}, label), chooser(label, field.choices, onPick));
  }
  const list = newId();
  const oninput = (event) => set(field, event.target.value.trim());
  return el("label.md-field", {},
    el("span", {}, label),
    el("input", { type: "text", maxLength: 200, list, oninput }),
    el("datalist", { id: list }, field.choices.map(({ value }) => el("option", { value }))));
}

function splitForm(fields, others, set) {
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
      el("td", {}, chooser(`Your ${field.name}`, field.choices, onPick)),
      rest, priced && worth);
  };
  const head = ["You get", `${others} gets`, ...(priced ? ["Your points"] : [])];
  return el("table.md-split", {},
    el("thead", {}, el("tr", {}, el("td"), head.map((text) => el("th", { scope: "col" }, text)))),
    el("tbody", {}, fields.map(line)),
    priced && el("tfoot", {}, el("tr", {},
      el("th", { colSpan: 3, scope: "row" }, "In all"), el("td", {}, total))));
}

export function ratingForm(questions, button, submit) {
  const ratings = questions.map(() => null);
  const scale = Array.from({ length: 11 }, (_, value) => String(value));
  const send = el("button", { onclick: () => submit(ratings) }, button);
  send.disabled = ratings.includes(null);
  const question = (text, index) =>
    el(".md-question", {},
      el("p", {}, text),
      chips(text, scale, (value) => {
        ratings[index] = value;
        send.disabled = ratings.includes(null);
      }),
      el(".md-ends", {}, el("span", {}, "0 = not at all"), el("span", {}, "10 = extremely")));
  return [...questions.map(question), send];
}
