// The run's list of games, the keys, the address and the theme.

const FILTERS = ["cell", "outcome", "reason"];
const rows = run.games.map(({ id, outcome, reason, turns }, number) => {
  const facts = el("span.muted", `${counted(turns, "turn")} · ${reason}`);
  const breakable = id.split(/(?<=_)/).map((part) => [part, el("wbr")]);
  const row = el("div.row", el("span.id", breakable), facts, verdict(outcome));
  row.id = `game-${number}`;
  row.setAttribute("role", "option");
  row.addEventListener("click", () => choose(number));
  return row;
});
let listed = [];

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

function showNoGame(why) {
  clearTimeout(addressTimer);
  rows[state.wanted]?.removeAttribute("aria-selected");
  byId("list").removeAttribute("aria-activedescendant");
  state.game = state.wanted = null;
  byId("game").hidden = true;
  say("no-game", why);
}

function choose(number, step) {
  if (number === undefined) return;
  byId("no-game").hidden = true;
  rows[state.wanted]?.removeAttribute("aria-selected");
  const [list, row] = [byId("list"), rows[number]];
  row.setAttribute("aria-selected", true);
  list.setAttribute("aria-activedescendant", row.id);
  const lowest = row.offsetTop + row.offsetHeight - list.clientHeight;
  list.scrollTop = Math.min(Math.max(list.scrollTop, lowest), row.offsetTop);
  openGame(number, step).catch((error) => {
    showNoGame(`This browser could not show the game (${error.message}). Try a newer one.`);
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
  if (byId("games").hidden) return;
  const place = new URLSearchParams({ game: state.game.id, move: state.step + 1 });
  addressTimer = setTimeout(() => history.replaceState(null, "", `#${place}`), 300);
}

function followAddress() {
  clearTimeout(addressTimer);
  const place = new URLSearchParams(location.hash.slice(1));
  showPage(place.has("results") ? "results" : "games");
  if (place.has("results")) return byId(`results-${place.get("results")}`)?.scrollIntoView();
  const wanted = place.get("game") ?? run.start ?? run.games[0]?.id;
  if (wanted === undefined) return showNoGame("This run has no games yet.");
  const number = run.games.findIndex(({ id }) => id === wanted);
  if (number < 0) {
    const fix = run.total > run.games.length ? "To include it, run minddial view with --game." : "Choose one from the list.";
    return showNoGame(`This page has no game “${wanted}”. ${fix}`);
  }
  if (!listed.includes(number)) {
    for (const control of byId("filters").querySelectorAll("input, select")) control.value = "";
    filter();
  }
  const move = Number.parseInt(place.get("move"));
  choose(number, move > 0 ? move - 1 : undefined);
}

function backToGames() {
  showPage("games");
  if (state.game) return goTo(state.step);
  history.replaceState(null, "", "#");
  if (byId("no-game").hidden) followAddress();
}

function onKey(event) {
  const { key, target } = event;
  // A menu keeps the up and down arrows. Its letters are taken, or W would choose "won".
  const typing = target.matches("input[type=search]");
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

const THEME_KEY = "minddial-theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
let chosenTheme = null;

// Shows the reader's theme, or else the system's. A browser may refuse storage to a local file.
function showTheme(choice) {
  try {
    if (choice) localStorage.setItem(THEME_KEY, choice);
    chosenTheme = localStorage.getItem(THEME_KEY);
  } catch {
    chosenTheme = choice ?? chosenTheme;
  }
  const dark = chosenTheme ? chosenTheme === "dark" : systemIsDark.matches;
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
  for (const name of FILTERS) {
    const values = [...new Set(run.games.map((game) => game[name]))];
    fill(`filter-${name}`, new Option("all", ""), values.map((value) => new Option(value, value)));
  }
  on("filters", "input", () => {
    filter();
    if (!listed.length) showNoGame("No game fits these filters.");
    else if (!listed.includes(state.wanted)) choose(listed[0]);
  });
  on("search", "keydown", ({ key }) => key === "Enter" && byId("list").focus());
  on("show-games", "click", backToGames);
  on("show-results", "click", () => {
    location.hash = "results";
    followAddress();
  });
  on("theme", "click", () => showTheme(byId("theme").textContent.toLowerCase()));
  on("back", "click", () => goTo(state.step - 1));
  on("forward", "click", () => goTo(state.step + 1));
  on("slider", "input", ({ target }) => goTo(target.valueAsNumber));
  on("charted", "change", () => goTo(state.step));
  on("save", "click", () => savePicture(state.game, state.step));
  addEventListener("keydown", onKey);
  addEventListener("hashchange", followAddress);
  systemIsDark.addEventListener("change", () => showTheme());
  showTheme();
  showResults();
  filter();
  followAddress();
}

start();
