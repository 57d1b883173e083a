// The message box, with its whisper choices and its count of what is left.
import { el, fill } from "./elements.js";

// Close to the referee's count, which decides.
const WORD = /[\u3040-\u30ff\u3400-\u9fff]|\d+(?:[.,:]\d+)?|\p{L}+(?:['’]\p{L}+)?/gu;

// It keeps the words in `draft.text` and the listeners in `draft.to`. `submit()` sends them.
export function composer(draft, submit) {
  let [screen, open] = [null, false];
  const input = el("input",
    { type: "text", "aria-label": "Your message", autocomplete: "off", value: draft.text });
  const button = el("button", { type: "submit" });
  const [listeners, hint] = [el(".md-listeners"), el("p.md-hint")];
  const node = el("form.md-compose", {}, listeners, el(".md-composer", {}, input, button), hint);

  function refresh(newScreen = screen, nowOpen = open) {
    [screen, open] = [newScreen, nowOpen];
    if (input.value !== draft.text) input.value = draft.text;
    input.maxLength = screen.max_message;
    input.placeholder = screen.may_talk ? "Write a message" : "Add a message (optional)";
    button.textContent = draft.to.length ? "Whisper" : "Send";
    button.hidden = !screen.may_talk;
    button.disabled = !open || !screen.may_talk || !draft.text.trim();
    hint.textContent = hints().filter(Boolean).join(" ");
    const others = Object.entries(screen.listeners);
    fill(listeners, others, () => others.length > 1 && ["Whisper to", others.map(listener)]);
  }

  function hints() {
    const left = screen.max_message - draft.text.length;
    const words = draft.text.match(WORD)?.length ?? 0;
    const along = screen.may_talk ? "If you click an action instead, this message goes with it."
      : "To send this message, click an action.";
    return [
      screen.max_words !== null && `${words} of ${screen.max_words} words.`,
      left < 40 ? `${left} characters left.` : draft.text.trim() && screen.controls.length && along,
    ];
  }

  function listener([key, name]) {
    const seat = Number(key);
    const onchange = ({ target }) => {
      draft.to = target.checked ? [...draft.to, seat] : draft.to.filter((one) => one !== seat);
      refresh();
    };
    const checked = draft.to.includes(seat);
    return el("label", {}, el("input", { type: "checkbox", checked, onchange }), ` ${name}`);
  }

  input.oninput = () => {
    draft.text = input.value;
    refresh();
  };
  node.onsubmit = (event) => {
    event.preventDefault();
    if (!button.disabled) submit();
  };
  return { node, refresh, focus: () => input.focus({ preventScroll: true }) };
}
