// Each slot's probabilities over time. Lines differ in dashes too, and are named in the key.

const MOST_LINES = 5;
const DASHES = ["none", "7 3", "2 3", "9 3 2 3", "4 4"];
const LINE_COLOURS = [0, 1, 2, 3, 4].map(seatClass);
const CHART = { width: 300, height: 132, left: 36, right: 10, top: 8, bottom: 22 };

function showCharts(game, step, seat) {
  const beliefs = [...game.history.values()].filter((held) => held.seat === seat);
  if (!beliefs.length) return fill("charts", el("p.muted", NO_BELIEFS));
  const rows = beliefs.map((held) => game.slots.map((slot) => chart(game, step, held, slot)));
  fill("charts", (game.slots.length > 1 ? rows : [rows]).map((row) => el("div", row)));
}

function chart(game, step, held, slot) {
  const estimates = held.points
    .filter(({ slots }) => slots.has(slot))
    .map(({ at, slots }) => ({ at, ...slots.get(slot) }));
  const bare = estimates.every(({ chances }) => !chances.size);
  // A value with no probability beside it is one that the mind simply holds.
  const chance = ({ value, chances }, name) => chances.get(name) ?? +(!chances.size && value === name);
  const peaks = new Map();
  for (const estimate of estimates) {
    for (const name of present([estimate.value, ...estimate.chances.keys()])) {
      peaks.set(name, Math.max(peaks.get(name) ?? 0, chance(estimate, name)));
    }
  }
  const truth = game.steps[step].solution[held.seat].get(slot);
  const ranked = [...peaks.keys()].sort(
    (one, other) => (other === truth) - (one === truth) || peaks.get(other) - peaks.get(one),
  );
  const names = ranked.slice(0, MOST_LINES);

  const { width, height, left, right, top, bottom } = CHART;
  const x = (at) => left + ((width - left - right) * at) / Math.max(game.steps.length - 1, 1);
  const y = (p) => top + (height - top - bottom) * (1 - p);
  const pen = (n) => ({ class: `line ${LINE_COLOURS[n]}`, "stroke-dasharray": DASHES[n] });
  const grid = [0, 0.5, 1].map((p) => [
    svgEl("path", { class: "grid", d: `M${left} ${y(p)}H${width - right}` }),
    svgEl("text", { x: left - 6, y: y(p) + 3.5, "text-anchor": "end" }, percent(p)),
  ]);
  const every = Math.ceil(game.steps.at(-1).turn / 10);
  const ticks = game.steps.map(({ words, turn }, at) => {
    const place = { x: x(at), y: height - 6, "text-anchor": "middle" };
    return words && turn % every === 0 && svgEl("text", place, turn);
  });
  const lines = names.map((name, n) => {
    const points = estimates.map((estimate) => [x(estimate.at), y(chance(estimate, name))]);
    const dot = ([cx, cy]) => svgEl("circle", { class: `dot ${LINE_COLOURS[n]}`, cx, cy, r: 2.4 });
    return [svgEl("polyline", { ...pen(n), points: points.join(" ") }), points.map(dot)];
  });
  const frame = { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `${slot} over time` };
  const cursor = svgEl("path", { class: "cursor", d: `M${x(step)} ${top - 4}V${y(0) + 4}` });
  const axis = svgEl("text", { x: left - 12, y: height - 6, "text-anchor": "end" }, "turn");

  const now = estimates.findLast(({ at }) => at <= step);
  const entries = names.map((name, n) => {
    const sample = svgEl("svg", { width: 26, height: 8 }, svgEl("path", { ...pen(n), d: "M0 4H26" }));
    const figure = now && !bare && el("span.muted", now.chances.has(name) ? percent(chance(now, name)) : "–");
    return el("li", sample, el("span.value", name, name === truth && star()), figure);
  });
  const notes = [
    !names.length && "No value is ever named.",
    names.length && bare && "This mind gives no probabilities: a line is up while it holds that value.",
    ranked.length > names.length && `${counted(ranked.length - names.length, "rarer value")} not drawn.`,
  ];
  return el(
    "figure",
    el("figcaption", el(`div.name.${seatClass(held.seat)}`, held.label), el("b", slot)),
    svgEl("svg", frame, grid, ticks, axis, cursor, lines.reverse()),
    el("ul.key", entries),
    notes.filter(Boolean).map((note) => el("p.muted", note)),
  );
}
