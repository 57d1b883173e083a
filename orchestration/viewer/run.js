// The run: its results, its list of games, the keys and the address.

const FILTERS = ["cell", "outcome", "reason"];
const rows = run.games.map(({ id, outcome, reason, turns }, number) => {
  const facts = el("span.muted", `${counted(turns, "turn")} · ${reason}`);
  const row = el("div.row", el("span.id", id), verdict(outcome), facts);
  row.id = `game-${number}`;
  row.setAttribute("role", "option");
  row.addEventListener("click", () => choose(number));
  return row;
});
let listed = [];

function showResults() {
  const tables = run.tables.map(({ title, columns, rows, notes, keys }) => {
    const figure = (entry) => {
      const [, value, limits] = entry.match(/^(.*?)( \[[^[\]]*\])?$/s);
      return el(entry.length > 32 ? "span" : "span.figure", value, limits && el("span.muted", limits));
    };
    const body = rows.map((row) => row.map((entry, n) => (n < keys ? el("b", entry) : figure(entry))));
    return el("section", el("h2", title), table(columns, body), notes.map((note) => el("p.muted", note)));
  });
  const plots = run.plots.map(({ name, title, source }) => {
    const image = Object.assign(new Image(), { src: source, alt: title });
    const link = Object.assign(el("a", `Save ${name}.svg`), { href: source, download: `${name}.svg` });
    return el("figure", image, el("figcaption", link));
  });
  const pictures = plots.length > 0 && el("section", el("h2", "Plots"), el("div.plots", plots));
  const none = !tables.length && el("p.notice", "No game of this run has finished.");
  fill("results", tables.slice(0, 1), pictures, tables.slice(1), none);
}

function showPage(name) {
  for (const page of ["games", "results"]) {
    byId(page).hidden = page !== name;
    byId(`show-${page}`).setAttribute("aria-pressed", page === name);
  }
}

function filter() {
  const text = byId("search").value.trim().toLowerCase();
  const chosen = FILTERS.map((name) => [name, byId(`filter-${name}`).value]).filter(([, value]) => value);
  const fits = (game) => game.id.toLowerCase().includes(text) && chosen.every(([k, v]) => game[k] === v);
  listed = [...run.games.keys()].filter((number) => fits(run.games[number]));
  fill("list", listed.map((number) => rows[number]));
  const all = counted(run.games.length, "game");
  fill("count", listed.length === run.games.length ? all : `${listed.length.toLocaleString("en")} of ${all}`);
}

function choose(number, step) {
  if (number === undefined) return;
  rows[state.wanted]?.removeAttribute("aria-selected");
  const [list, row] = [byId("list"), rows[number]];
  row.setAttribute("aria-selected", true);
  list.setAttribute("aria-activedescendant", row.id);
  const lowest = row.offsetTop + row.offsetHeight - list.clientHeight;
  list.scrollTop = Math.min(Math.max(list.scrollTop, lowest), row.offsetTop);
  openGame(number, step).catch((error) => {
    byId("game").hidden = true;
    say("no-game", `This browser could not show the game (${error.message}). Try a newer one.`);
  });
}

function say(id, text) {
  fill(id, text);
  byId(id).hidden = false;
}

// Browsers limit how often an address may change, so a held key does not change it.
let addressTimer;
function rememberPlace() {
  clearTimeout(addressTimer);
  const place = new URLSearchParams({ game: state.game.id, move: state.step + 1 });
  addressTimer = setTimeout(() => history.replaceState(null, "", `#${place}`), 300);
}

function followAddress() {
  clearTimeout(addressTimer);
  const place = new URLSearchParams(location.hash.slice(1));
  const number = run.games.findIndex(({ id }) => id === (place.get("game") ?? run.start));
  const move = Number.parseInt(place.get("move"));
  choose(number < 0 ? listed[0] : number, move > 0 ? move - 1 : undefined);
}

function onKey(event) {
  const { key, target } = event;
  const typing = target.matches("select, input[type=search]");
  if (typing || event.ctrlKey || event.metaKey || event.altKey || byId("games").hidden) return;
  const neighbour = (by) => () => choose(listed[listed.indexOf(state.wanted) + by]);
  const actions = new Map([
    ["arrowleft", () => goTo(state.step - 1)],
    ["arrowright", () => goTo(state.step + 1)],
    ["home", () => goTo(0)],
    ["end", () => goTo(Infinity)],
    ["w", () => goTo(state.game?.mistake?.step ?? state.step)],
    ["j", neighbour(1)],
    ["k", neighbour(-1)],
    ["/", () => byId("search").focus()],
  ]);
  if (target === byId("list")) actions.set("arrowdown", neighbour(1)).set("arrowup", neighbour(-1));
  // With Shift, the arrows scroll a picture or a table that is wider than the window.
  if (event.shiftKey && key.startsWith("Arrow")) {
    target.closest(".scrolls")?.scrollBy({ ArrowLeft: -80, ArrowRight: 80 }[key] ?? 0, 0);
  } else if (actions.has(key.toLowerCase())) {
    event.preventDefault();
    actions.get(key.toLowerCase())();
  }
}

function setTheme(dark) {
  document.documentElement.style.colorScheme = dark ? "dark" : "light";
  fill("theme", dark ? "Light" : "Dark");
}

function start() {
  const on = (id, type, listener) => byId(id).addEventListener(type, listener);
  document.title = `${run.name} · MindDial`;
  fill("run-name", run.name);
  if (run.total > run.games.length) {
    const share = `${run.games.length.toLocaleString("en")} of the run’s ${counted(run.total, "game")}`;
    const more = "For others, run minddial view with --games N or --game ID.";
    say("left-out", `This page holds ${share}: the first of each cell. The results cover them all. ${more}`);
  }
  if (!run.games.length) say("no-game", "This run has no games yet.");
  for (const name of FILTERS) {
    const values = [...new Set(run.games.map((game) => game[name]))];
    fill(`filter-${name}`, new Option("all", ""), values.map((value) => new Option(value, value)));
  }
  on("filters", "input", () => {
    filter();
    if (!listed.includes(state.wanted)) choose(listed[0]);
  });
  on("search", "keydown", ({ key }) => key === "Enter" && byId("list").focus());
  on("show-games", "click", () => showPage("games"));
  on("show-results", "click", () => showPage("results"));
  on("theme", "click", () => setTheme(document.documentElement.style.colorScheme !== "dark"));
  on("back", "click", () => goTo(state.step - 1));
  on("forward", "click", () => goTo(state.step + 1));
  on("slider", "input", ({ target }) => goTo(target.valueAsNumber));
  on("charted", "change", () => goTo(state.step));
  on("save", "click", () => savePicture(state.game, state.step));
  addEventListener("keydown", onKey);
  addEventListener("hashchange", followAddress);
  const system = matchMedia("(prefers-color-scheme: dark)");
  system.addEventListener("change", () => setTheme(system.matches));
  setTheme(system.matches);
  showResults();
  filter();
  followAddress();
}

start();
