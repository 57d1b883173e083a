// The screen of one game. It is made once, and `show(page)` keeps it up to date.
import { composer } from "./composer.js";
import { actionForm, ratingForm } from "./controls.js";
import { saveDraft } from "./draft.js";
import { el, fill, paragraphs, table } from "./elements.js";

const NARROW = matchMedia("(max-width: 800px)");

function chatLine(line) {
  const texts = [el("p", { dir: "auto" }, line.text), ...paragraphs(line.details)];
  if (line.kind === "note" || line.kind === "event") return el(`.md-${line.kind}`, {}, texts);
  return el(`.md-line.md-${line.kind}${line.own ? ".md-own" : ""}`, {},
    el("span.md-who", {}, line.who), el(".md-bubble", {}, texts));
}

export function gameScreen(send, draft) {
  let screen;
  let forms = [];
  let sending = false;
  let shownRows = null;

  const [result, panels, buttons] = [el(".md-result"), el(".md-panels"), el(".md-buttons")];
  const [rulesTitle, rulesText] = [el("summary"), el("p")];
  const rules = el("details.md-card.md-rules", { open: true }, rulesTitle, rulesText);
  const knowledge = el("section.md-card.md-knowledge");
  const log = el(".md-log", { role: "log", "aria-label": "Chat", tabIndex: 0 });
  const [title, turns] = [el("h2"), el("span.md-hint")];
  const [status, notice] = [el("p.md-status", { role: "status" }), el("p.md-notice", { role: "alert" })];
  const message = composer(draft, () => move(null, {}).then(message.focus));
  const pass = el("button.md-second", { type: "button", onclick: () => move(null, {}, "") });
  const leave = el("button.md-quiet", { type: "button" }, "Leave the game");
  const chat = el("section.md-card.md-chat", {},
    el(".md-spread", {}, title, turns), log, status, notice, message.node, buttons);
  const node = el(".md-game", {}, result, rules, el(".md-side", {}, knowledge, panels), chat);

  new ResizeObserver(() => (log.scrollTop = log.scrollHeight)).observe(log);
  leave.onclick = () => confirm("Leave the game for good?") && send({ do: "leave" });

  function refresh(words = sending ? "Sending…" : screen.status) {
    const open = screen.asked && words === screen.status;
    fill(status, words, () => words);
    status.classList.toggle("md-yours", open);
    pass.disabled = !open;
    message.refresh(screen, open);
    forms.forEach((form) => form.refresh(open));
  }

  async function move(action, values, text = screen.may_speak ? draft.text : "") {
    draft.sent = { at: screen.at, text };
    saveDraft();
    sending = true;
    refresh();
    await send({ do: "move", at: screen.at, text, to: draft.to, action, values });
    sending = false;
    refresh();
    if (screen.notice) follow();
  }

  // The words stay in the box until the game has taken the move, so a refusal loses nothing.
  function clearWhatWasTaken() {
    if (!draft.sent || screen.at <= draft.sent.at) return;
    if (draft.text === draft.sent.text) draft.text = "";
    draft.sent = null;
  }

  // On a phone the chat is below the table, so the window must follow it too.
  const follow = () => NARROW.matches && chat.scrollIntoView({ block: "nearest" });

  function showControls(page) {
    // A form that stays the same keeps its elements, and so the focus.
    const before = new Map(forms.map((form) => [form.mark, form]));
    forms = screen.controls.map((control) => {
      const mark = JSON.stringify(control);
      const values = (draft.forms[`form ${control.name}`] ??= {});
      return before.get(mark) ?? { ...actionForm(control, screen.others, values, move), mark };
    });
    const [plain, filled] = [forms.filter((form) => form.bare), forms.filter((form) => !form.bare)];
    fill(panels, filled.map((form) => form.mark), () => filled.map((form) => form.node));
    pass.textContent = screen.pass_label;
    fill(buttons, [plain.map((form) => form.mark), screen.pass_label, page.may_leave], () => [
      screen.pass_label && pass, plain.map((form) => form.node), page.may_leave && leave,
    ]);
  }

  function showTable() {
    const { columns, rows } = screen.table;
    const pickers = forms.filter((form) => form.pickRow);
    const pickRow = (index) => forms.forEach((form) => form.pickRow && form.pickRow(index));
    const rebuilt = fill(knowledge, [screen.table, pickers.map((form) => form.mark)], () => [
      el(".md-spread", {}, el("h2", {}, "Your table"), el("span.md-hint", {}, "Only you can see it")),
      table(columns, rows, pickers.length > 0 && pickRow, pickers[0]?.picked()),
      el(".md-beliefs"),
    ]);
    fill(knowledge.lastChild, screen.beliefs, () => paragraphs(screen.beliefs));
    if (!rebuilt) return;
    const marks = rows.map((row) => JSON.stringify(row));
    knowledge.querySelectorAll("tbody tr").forEach((line, index) =>
      line.classList.toggle("md-changed", shownRows?.includes(marks[index]) === false));
    shownRows = marks;
  }

  function show(page) {
    screen = page.screen;
    clearWhatWasTaken();
    const playing = page.stage === "playing";
    node.classList.toggle("md-over", !playing);
    const ended = fill(result, [page.heading, page.paragraphs], () =>
      !playing && el("section.md-card", {},
        el("h2", {}, page.heading), paragraphs(page.paragraphs),
        page.button && ratingForm(page.questions, page.button, draft.ratings, (ratings) =>
          send({ do: "rate", ratings }))));
    rules.hidden = !playing;
    fill(rulesTitle, screen.name, () => `How to play (you are ${screen.name})`);
    fill(rulesText, screen.rules, () => screen.rules);
    title.textContent = `Chat with ${screen.others}`;
    turns.textContent = screen.turns;
    fill(notice, screen.notice, () => screen.notice);
    message.node.hidden = !playing || !screen.may_speak;
    showControls(page);
    showTable();
    refresh();
    // Lines are only ever added, and a screen reader reads out each one that is.
    const added = screen.lines.slice(log.children.length).map(chatLine);
    log.append(...added);
    if (added.length || ended) log.scrollTop = log.scrollHeight;
    if (ended && !playing) window.scrollTo(0, 0);
    // Somebody who has not moved yet is still reading the rules.
    else if (added.length && screen.lines.some((line) => line.own)) follow();
  }

  return { node, show, showOffline: () => refresh("No connection.") };
}
