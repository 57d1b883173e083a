// One game, and stepping through it.

const OUTCOME_SIGNS = { won: "✓", lost: "✗", error: "!", abandoned: "–" };
const MOST_FLAGS = 4;
const state = { game: null, step: 0, wanted: null };

const verdict = (outcome) => el(`span.verdict.${outcome}`, `${OUTCOME_SIGNS[outcome]} ${outcome}`);

async function unpack(number) {
  const text = atob(document.getElementsByClassName("packed")[number].textContent);
  const bytes = Uint8Array.from(text, (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const game = { ...(await new Response(stream).json()), number, id: run.games[number].id };
  for (const step of game.steps) step.solution = step.solution.map((values) => new Map(Object.entries(values)));
  game.history = historyOf(game);
  return game;
}

async function openGame(number, step) {
  state.wanted = number;
  const game = await unpack(number);
  if (state.wanted !== number) return;
  state.game = game;
  fill("game-id", game.id, " ", verdict(run.games[number].outcome));
  fill("players", game.specs.map((spec, seat) => el("span", nameOf(game, seat), " ", el("code", spec))));
  fill("outcome", game.outcome.map(([heading, sentence]) => [el("dt", heading), el("dd", sentence)]));
  showFlags(game);
  const charted = byId("charted").value;
  const minds = [...new Set([...game.history.values()].map(({ seat }) => String(seat)))];
  fill("charted", minds.map((seat) => new Option(`${game.names[seat]}’s mind`, seat)));
  if (minds.includes(charted)) byId("charted").value = charted;
  byId("charted").hidden = !game.history.size;
  byId("slider").max = game.steps.length - 1;
  byId("stage").classList.toggle("wide", game.picture.width > 900);
  byId("picture").classList.toggle("tall", game.picture.height > 1200);
  byId("game").hidden = false;
  if (step >= game.steps.length) say("no-game", `${game.id} has no move ${step + 1}. This is its last.`);
  goTo(step ?? game.fork?.shows ?? 0);
}

function flagsOf(game) {
  const last = game.steps.length - 1;
  return present([
    game.fork && { ...game.fork, step: Math.min(game.fork.step, last), kind: "fork", sign: "◆", title: "Forked" },
    game.mistake && { ...game.mistake, kind: "mistake", sign: "▲", title: "Beliefs went wrong" },
    game.steps.map(({ seat, untrue }, step) => {
      const text = `${game.names[seat]}’s own table does not bear out “${untrue.join("”, “")}”.`;
      return untrue.length > 0 && { step, text, kind: "untrue", sign: "≠", title: "False statement" };
    }),
  ]);
}

function showFlags(game) {
  const flags = flagsOf(game);
  const buttons = flags.slice(0, MOST_FLAGS).map(({ step, text, kind, sign, title }) => {
    const when = game.steps[step].label.toLowerCase().replace(/^(turn|move)/, "at $1");
    const button = el(`button.flag.${kind}`, el("b", `${sign} ${title} ${when}. `), text);
    button.addEventListener("click", () => goTo(step));
    return button;
  });
  const more = flags.length > MOST_FLAGS && el("p.muted", `The dialogue marks ${flags.length - MOST_FLAGS} more.`);
  fill("flags", buttons, more, game.unmarked && el("p.muted", game.unmarked));
  fill(
    "marks",
    flags.map(({ step, kind, sign, title }) => {
      const mark = el(`span.${kind}`, sign);
      mark.title = title;
      mark.style.left = `${(100 * step) / Math.max(game.steps.length - 1, 1)}%`;
      return mark;
    }),
  );
}

// Each seat's table as the move was made. Rows that differ from the table before stand out.
function showTables(game, step) {
  const open = [...byId("tables").querySelectorAll("details")].map((details) => details.open);
  const parts = game.tables.map((tables, seat) => {
    const at = tables.findLastIndex((one) => one.step <= step);
    const { table: { columns, rows }, rules } = tables[at];
    const before = new Set(tables[Math.max(at - 1, 0)].table.rows.map((row) => JSON.stringify(row)));
    const cells = (row) => (before.has(JSON.stringify(row)) ? row : row.map((cell) => el("mark", cell)));
    const numbered = rows.map((row, number) => [el("span.muted", number + 1), ...cells(row)]);
    const told = el("details", el("summary", "Rules, as this seat was told them"), el("p", rules));
    told.open = open[seat];
    const since = at > 0 && el("span.muted", ` since ${game.steps[tables[at].step - 1].label.toLowerCase()}`);
    return el("div", el("h4", nameOf(game, seat), since), table(["#", ...columns], numbered), told);
  });
  fill("tables", parts);
}

function goTo(wanted) {
  const game = state.game;
  if (!game) return;
  const last = game.steps.length - 1;
  const step = (state.step = Math.min(Math.max(wanted, 0), last));
  const { label, turn, words } = game.steps[step];
  byId("slider").value = step;
  byId("slider").setAttribute("aria-valuetext", label);
  byId("back").setAttribute("aria-disabled", step === 0);
  byId("forward").setAttribute("aria-disabled", step === last);
  fill("place", el("b", label), words && ` of ${game.steps[last].turn}`);
  showPicture(game, step);
  showDialogue(game, step);
  showChanges(game, step);
  showReading(game, step);
  showCharts(game, step, Number(byId("charted").value));
  showCalls(game, step);
  showTables(game, step);
  const id = /^[\w.-]+$/.test(game.id) ? game.id : `'${game.id.replaceAll("'", "'\\''")}'`;
  const command = `minddial fork RUN --game ${id} --turn ${turn + !words}`;
  fill("fork-hint", `To play on from turn ${turn + !words} with one thing changed: `, el("code", command));
  rememberPlace();
}

function showDialogue(game, step) {
  const quotes = game.steps[step].changes.flatMap((change) => change.quotes);
  const flags = flagsOf(game);
  const items = game.steps.map((move, at) => {
    const causes = quotes.filter((quote) => quote.move === at).map((quote) => quote.words);
    const item = el(
      `li.${seatClass(move.seat)}`,
      el("span.turn", move.words && move.turn),
      el(
        "div",
        nameOf(game, move.seat),
        game.changing && el("span.turn", ` move ${at + 1}`),
        flags.map(({ step, kind, sign, title }) => step === at && el(`span.tag.${kind}`, `${sign} ${title}`)),
        move.refusals.map((why) => el("p.refused", `✗ Refused: ${why}`)),
        move.heard && el("span.audience", move.heard),
        move.words && el("p.words", marked(move.words, causes, move.untrue)),
        move.action && el("p.action", `» ${move.action}`, move.secret && el("span.muted", " (in secret)")),
        move.saw && el(move.saw.includes("not ") ? "p.audience" : "p.audience.muted", move.saw),
        !move.words && !move.action && el("p.muted", move.moved ? "passes" : "makes no move"),
        move.noticed.map((note) => el("p.why", note)),
      ),
    );
    item.classList.toggle("later", at > step);
    if (at === step) item.setAttribute("aria-current", "step");
    item.addEventListener("click", () => getSelection().isCollapsed && goTo(at));
    return item;
  });
  fill("dialogue", items);
  // Only the list scrolls: the page stays where the reader has it.
  const [list, item] = [byId("dialogue"), items[step]];
  list.scrollTop = Math.min(item.offsetTop + item.offsetHeight - 0.7 * list.clientHeight, item.offsetTop);
}

// The text, with every part of it that is one of `quotes` marked, and of `untrue` underlined.
function marked(text, quotes, untrue) {
  const kinds = new Array(text.length).fill(0);
  [quotes, untrue].forEach((list, bit) => {
    for (const words of list) {
      const start = text.indexOf(words);
      for (let at = start; start >= 0 && at < start + words.length; at++) kinds[at] |= 1 << bit;
    }
  });
  const parts = [];
  for (let start = 0, end = 1; start < text.length; start = end) {
    while (kinds[end] === kinds[start]) end++;
    const [part, kind] = [text.slice(start, end), [null, "mark", "u.untrue", "mark.untrue"][kinds[start]]];
    parts.push(kind ? el(kind, part) : part);
  }
  return parts;
}
