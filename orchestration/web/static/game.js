import { actionForm, ratingForm } from "./controls.js";
import { saveDraft } from "./draft.js";
import { el, fill, paragraphs, table } from "./elements.js";

const NARROW = matchMedia("(max-width: 800px)");

// The screen of one game. It is made once, and `show(page)` keeps it up to date.
export function gameScreen(send, draft) {
  let screen;
  let forms = [];
  let sending = false;

  const [result, rules] = [el(".md-result"), el(".md-rules")];
  const [panels, buttons] = [el(".md-panels"), el(".md-buttons")];
  const knowledge = el("section.md-card.md-knowledge");
  const log = el(".md-log", { role: "log", "aria-label": "Chat", tabIndex: 0 });
  const [title, turns] = [el("h2"), el("span.md-hint")];
  const [status, notice] = [el("p.md-status", { role: "status" }), el("p.md-notice", { role: "alert" })];
  const input = el("input", { type: "text", "aria-label": "Your message", autocomplete: "off" });
  input.value = draft.text;
  const say = el("button", { type: "submit" }, "Send");
  const composer = el("form.md-composer", {}, input, say);
  const hint = el("p.md-hint");
  const pass = el("button", { type: "button", onclick: () => move() }, "Make no last move");
  const leave = el("button.md-quiet", { type: "button" }, "Leave the game");
  const chat = el("section.md-card.md-chat", {},
    el(".md-spread", {}, title, turns), log, status, notice, composer, hint, buttons);
  const node = el(".md-game", {}, result, rules, el(".md-side", {}, knowledge, panels), chat);

  function refresh() {
    const open = screen.asked && !sending;
    say.disabled = !open || !screen.may_talk || !input.value.trim();
    pass.disabled = !open;
    draft.text = input.value;
    forms.forEach((form) => form.refresh(open));
    const left = screen.max_message - input.value.length;
    const along = input.value.trim() && screen.controls.length;
    hint.textContent = left < 40 ? `${left} characters left.`
      : along ? "If you click an action instead, this message goes with it." : "";
  }

  async function move(action = null, values = {}) {
    const [at, text] = [screen.at, screen.may_speak ? input.value : ""];
    draft.sent = { at, text };
    saveDraft();
    sending = true;
    showStatus("Sending…", false);
    refresh();
    await send({ do: "move", at, text, action, values });
    sending = false;
    showStatus(screen.status, screen.asked);
    refresh();
    if (!action) input.focus();
  }

  // The words stay in the box until the game has taken the move, so a refusal loses nothing.
  function clearWhatWasTaken() {
    if (!draft.sent || screen.at <= draft.sent.at) return;
    if (input.value === draft.sent.text) input.value = "";
    draft.sent = null;
  }

  function showStatus(words, yours) {
    fill(status, words, () => words);
    status.classList.toggle("md-yours", yours);
  }

  new ResizeObserver(() => (log.scrollTop = log.scrollHeight)).observe(log);
  input.oninput = refresh;
  composer.onsubmit = (event) => {
    event.preventDefault();
    if (!say.disabled) move();
  };
  leave.onclick = () => confirm("Leave the game for good?") && send({ do: "leave" });

  const bubble = (line) =>
    line.kind === "note" ? el("p.md-note", {}, line.text)
      : el(`.md-line.md-${line.kind}${line.own ? ".md-own" : ""}`, {},
        el("span.md-who", {}, line.who),
        el(".md-bubble", {}, el("p", { dir: "auto" }, line.text), paragraphs(line.details)));

  function showControls(page) {
    const playing = page.stage === "playing";
    const inTable = screen.controls.some((control) => control.in_table);
    // A form that stays legal keeps what was chosen in it.
    const before = new Map(forms.map((form) => [form.mark, form]));
    forms = screen.controls.map((control) => {
      const mark = JSON.stringify(control);
      const values = (draft.forms[`form ${control.name}`] ??= {});
      return before.get(mark) ?? { ...actionForm(control, screen.others, values, move), mark };
    });
    const [plain, filled] = [forms.filter((form) => form.bare), forms.filter((form) => !form.bare)];
    fill(panels, filled.map((form) => form.mark), () => filled.map((form) => form.node));
    fill(buttons, [plain.map((form) => form.mark), screen.may_speak, playing, page.may_leave], () => [
      playing && !screen.may_speak && pass, plain.map((form) => form.node), page.may_leave && leave,
    ]);
    const pickRow = (index) => forms.forEach((form) => form.pickRow && form.pickRow(index));
    fill(knowledge, [screen.table, inTable], () => [
      el(".md-spread", {}, el("h2", {}, "Your table"), el("span.md-hint", {}, "Only you can see it")),
      table(screen.table.columns, screen.table.rows, inTable && pickRow,
        forms.find((form) => form.pickRow)?.picked()),
      el(".md-beliefs"),
    ]);
    fill(knowledge.lastChild, screen.beliefs, () => paragraphs(screen.beliefs));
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
    if (ended && !playing) window.scrollTo(0, 0);
    fill(rules, playing, () =>
      playing && el("details.md-card", { open: true },
        el("summary", {}, `How to play (you are ${screen.name})`), el("p", {}, screen.rules)));
    title.textContent = `Chat with ${screen.others}`;
    turns.textContent = screen.turns;
    if (!sending) showStatus(screen.status, screen.asked);
    const refused = fill(notice, screen.notice, () => screen.notice) && screen.notice;
    composer.hidden = !playing || !screen.may_speak;
    input.maxLength = screen.max_message;
    input.placeholder = screen.may_talk ? "Write a message" : "Optional message";
    showControls(page);
    // Lines are only ever added, and a screen reader reads out each one that is.
    const added = screen.lines.slice(log.children.length).map(bubble);
    log.append(...added);
    if (added.length || ended) log.scrollTop = log.scrollHeight;
    refresh();
    // On a phone the chat is below the table, so the window must follow it too.
    const news = (added.length && screen.at > 0) || refused;
    if (news && playing && NARROW.matches) chat.scrollIntoView({ block: "nearest" });
  }

  const showOffline = () => showStatus("No connection.", false);
  return { node, show, showOffline };
}
