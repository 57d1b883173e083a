// The minds at one step: what changed, how they read each other, and their calls to models.

const NO_BELIEFS = "No beliefs are recorded for this game.";

function star() {
  const mark = el("span.star", "\u00a0★");
  mark.title = "the solution";
  return mark;
}

// A number stays on the line of the word before it, as in "Alice 2".
const shown = (value) => (value === null ? el("i.muted", "unknown") : value?.replace(/ (?=\d)/g, "\u00a0"));

// Every belief over time, under the key "holder:about".
function historyOf(game) {
  const history = new Map();
  game.steps.forEach(({ seat, beliefs }, at) => {
    for (const { about, label, slots } of beliefs) {
      const key = `${seat}:${about}`;
      if (!history.has(key)) history.set(key, { seat, about, label, points: [] });
      const read = slots.map(([slot, value, chances, why]) => [slot, { value, chances: new Map(chances), why }]);
      history.get(key).points.push({ at, slots: new Map(read) });
    }
  });
  const order = ([, one], [, other]) =>
    one.seat - other.seat || (other.about === other.seat) - (one.about === one.seat);
  return new Map([...history].sort(order));
}

function showChanges(game, step) {
  const { changes, beliefs, seat } = game.steps[step];
  if (!changes.length) {
    const why = beliefs.length ? "changed no value before this move." : "has no recorded beliefs for this move.";
    return fill("changes", el("p.muted", `${game.names[seat]} ${why}`));
  }
  const quoted = ({ move, words }) => {
    const heard = game.steps[move];
    const source = el("span.muted", ` ${game.names[heard.seat]}, ${heard.label.toLowerCase()}`);
    const whole = [el("span.muted", "after "), el("q", heard.words || heard.action)];
    return el("div", words ? el("q", el("mark", words)) : whole, source);
  };
  const rows = changes.map(({ belief, slot, before, after, quotes, cause }) => [
    el(`span.name.${seatClass(seat)}`, belief),
    slot,
    [shown(before), " → ", el("b", shown(after))],
    quotes.length ? quotes.map(quoted) : el("i", cause ?? "no new words"),
  ]);
  fill("changes", table(["Belief", "Slot", "Change", "Words"], rows));
}

function showReading(game, step) {
  const at = (key) => game.history.get(key)?.points.findLast((point) => point.at <= step)?.slots;
  const entry = (slots, slot) => {
    if (!slots?.has(slot)) return el("i.muted", slots?.size === 0 ? "unreadable" : "no belief");
    const { value, chances } = slots.get(slot);
    return [shown(value), chances.has(value) && el("span.muted", ` ${percent(chances.get(value))}`)];
  };
  const why = (slots, slot) => slots?.get(slot)?.why && el("p.why", `† ${slots.get(slot).why}`);
  const { solution, answers, outdated } = game.steps[step];
  const stated = solution.some((values) => values.size);
  const isOld = (key, slot) => outdated.includes(`${key}:${slot}`);
  const old = (key, slot) => isOld(key, slot) && el("p.why", "has since seen otherwise");
  const parts = game.names.map((name, about) => {
    const realKey = `${about}:${about}`;
    const real = at(realKey);
    const readers = [...game.history].filter(([, held]) => held.about === about && held.seat !== about);
    if (!readers.length && !game.history.has(realKey)) return null;
    const guess = (key, slot) => {
      const [ours, theirs] = [at(key)?.get(slot), real?.get(slot)];
      const told = ours && theirs && (ours.value || theirs.value) && !isOld(key, slot) && !isOld(realKey, slot);
      const right = told && ours.value === theirs.value;
      const verdict = told && el(right ? "b.right" : "b.wrong", right ? "✓ " : "✗ ");
      return [verdict, entry(at(key), slot), why(at(key), slot), old(key, slot)];
    };
    const truth = (slot) => solution[about].get(slot);
    const mark = (slot) => {
      const held = real?.get(slot)?.value;
      if (!held || !truth(slot) || isOld(realKey, slot)) return null;
      return held === truth(slot) ? star() : game.changing && el("b.false", "false");
    };
    const own = (slot) => [entry(real, slot), mark(slot), why(real, slot), old(realKey, slot)];
    const among = answers[about] > 1 ? ` (the nearest of ${answers[about]} equally good ones)` : "";
    const lines = [
      ...readers.map(([key, { seat, label }]) => [seat, label, (slot) => guess(key, slot)]),
      [about, `${name} believes`, own],
      ...(stated ? [[null, (game.changing ? "True now" : "Solution") + among, (slot) => shown(truth(slot))]] : []),
    ];
    const rows = lines.map(([seat, label, value]) => [
      el(seat === null ? "span.star" : `span.name.${seatClass(seat)}`, label),
      ...game.slots.map(value),
    ]);
    // It is laid out whichever way is narrower.
    const grid = [[`About ${name}`, ...game.slots], ...rows];
    const turned = grid[0].map((_, column) => grid.map((row) => row[column]));
    const [head, ...body] = game.slots.length >= rows.length ? turned : grid;
    return table(head, body);
  });
  const none = el("p.muted", NO_BELIEFS);
  fill("reading", parts.some(Boolean) ? parts : none);
}

// The questions that the reader has opened stay open from step to step.
const openCalls = new Set();

function showCalls(game, step) {
  const { calls, failure } = game.steps[step];
  const parts = calls.map((call) => {
    const tokens = call.input_tokens !== null && `${call.input_tokens} tokens in, ${call.output_tokens} out`;
    const facts = present([call.model, tokens, call.finish !== "stop" && `ended by ${call.finish}`]);
    const details = el(
      "details",
      el("summary", el("b", call.question), el("span.muted", ` ${facts.join(" · ")}`)),
      [el("h4", "Prompt"), el("pre", call.prompt)],
      call.reasoning && [el("h4", "Reasoning"), el("pre", call.reasoning)],
      [el("h4", "Reply"), el("pre", call.reply)],
    );
    details.open = openCalls.has(call.question);
    details.addEventListener("toggle", () => openCalls[details.open ? "add" : "delete"](call.question));
    return details;
  });
  const failed = failure && el("p.refused", `This move failed, and a call with no reply is not recorded. ${failure}`);
  fill("calls", parts, failed || (!parts.length && el("p.muted", "No call to a model is recorded for this move.")));
}
