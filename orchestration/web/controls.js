const MOST_CHIPS = 30;

// The form of one action. `act(name, values)` makes the move, and `refresh(open)` says whether
// the person may move now.
function actionForm(control, others, act) {
  const values = {};
  const bare = !control.blanks.length;
  let open = false;
  const button = el(control.quits ? "button.md-quiet" : "button", { type: "button" },
    capital(control.quits && bare ? control.help : control.name));
  const refresh = (now = open) => {
    open = now;
    button.disabled = !open || control.blanks.some((blank) => !values[blank.name]);
  };
  const set = (blank, value) => {
    values[blank.name] = value;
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
    control.blanks.forEach((blank, place) => set(blank, control.rows[index][place]));
    chosen.textContent = control.rows[index].join(" · ");
  };
  let body;
  if (control.in_table) body = chosen;
  else if (control.rows.length) body = table(control.blanks.map((b) => b.name), control.rows, pickRow);
  else {
    const shares = control.blanks.filter((blank) => blank.kind === "share");
    const rest = control.blanks.filter((blank) => blank.kind !== "share");
    body = [shares.length > 0 && splitForm(shares, others, set), ...rest.map((b) => field(b, set))];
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

function field(blank, set) {
  const label = capital(blank.name);
  if (blank.kind === "choice") {
    const onPick = (choice) => set(blank, choice.value);
    return el(".md-field", {}, el("span", {}, label), chooser(label, blank.choices, onPick));
  }
  const list = `group-${groups++}`;
  const oninput = (event) => set(blank, event.target.value.trim());
  return el("label.md-field", {},
    el("span", {}, label),
    el("input", { type: "text", maxLength: 200, list, oninput }),
    el("datalist", { id: list }, blank.choices.map(({ value }) => el("option", { value }))));
}

function splitForm(blanks, others, set) {
  const priced = blanks.every((blank) => blank.choices[0].points !== null);
  const points = {};
  const tidy = (number) => String(Number(number.toFixed(6)));
  const total = el("output", {}, "–");
  const line = (blank) => {
    const [rest, worth] = [el("td", {}, "–"), el("td", {}, "–")];
    const onPick = (choice) => {
      set(blank, choice.value);
      rest.textContent = choice.rest;
      if (!priced) return;
      points[blank.name] = choice.points;
      worth.textContent = tidy(choice.points);
      total.textContent = tidy(Object.values(points).reduce((sum, part) => sum + part));
    };
    return el("tr", {},
      el("th", { scope: "row" }, capital(blank.name)),
      el("td", {}, chooser(`Your ${blank.name}`, blank.choices, onPick)),
      rest, priced && worth);
  };
  const head = ["You get", `${others} gets`, ...(priced ? ["Your points"] : [])];
  return el("table.md-split", {},
    el("thead", {}, el("tr", {}, el("td"), head.map((text) => el("th", { scope: "col" }, text)))),
    el("tbody", {}, blanks.map(line)),
    priced && el("tfoot", {}, el("tr", {},
      el("th", { colSpan: 3, scope: "row" }, "In all"), el("td", {}, total))));
}

function ratingForm(questions, button, submit) {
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
