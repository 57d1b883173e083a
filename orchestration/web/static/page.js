// The whole page: the banners, and the sheet or game that the server's last answer describes.
import { connect } from "./connection.js";
import { openDraft, saveDraft } from "./draft.js";
import { el, fill, paragraphs } from "./elements.js";
import { gameScreen } from "./game.js";
import { visitor } from "./visitor.js";

const WARNING_SECONDS = 120;
const REDIRECT_MS = 3000;
const TROUBLES = {
  slow: "The server is not answering. Trying again…",
  down: "The connection is lost. Keep this page open, and it will carry on when the study is back.",
  refused: "The server refused the last request. Please reload this page.",
};

const root = document.querySelector(".md");
const [offline, expiry, progress, body] =
  [".md-offline", ".md-expiry", ".md-progress", ".md-body"].map((name) => root.querySelector(name));
const identity = visitor(root.dataset);
const { send, look, noteActivity } = connect(identity, show, showTrouble);
let game = null;
let longestLeft = 0;

function show(page) {
  offline.hidden = true;
  progress.textContent = page.progress;
  warnOfExpiry(page.screen?.expires_in ?? null);
  const owner = JSON.stringify([identity, page.game, page.stage === "done" && !page.screen]);
  if (page.screen) {
    fill(body, page.game, () => (game = gameScreen(send, openDraft(owner))).node);
    game.show(page);
  } else if (fill(body, page, () => sheet(page))) {
    game = null;
    window.scrollTo(0, 0);
    if (page.redirect) redirectOnce(page.redirect, openDraft(owner));
  }
  saveDraft();
}

// A study can be started again, and goes on where it was. A single game ends with its server.
function showTrouble(kind, tries) {
  const single = root.dataset.kind === "game" && kind === "down";
  const words = !single ? TROUBLES[kind]
    : tries < 3 ? "The connection is lost. Trying again…"
      : "The game’s server has stopped or cannot be reached. If it has stopped, the game is over.";
  fill(offline, words, () => words);
  offline.hidden = false;
  expiry.hidden = true;
  game?.showOffline();
}

function warnOfExpiry(left) {
  longestLeft = Math.max(longestLeft, left ?? 0);
  expiry.hidden = left === null || left > Math.min(WARNING_SECONDS, longestLeft / 2);
  const when = left > 60 ? "in less than two minutes" : left > 15 ? "in less than a minute"
    : "in a few seconds";
  fill(expiry.firstElementChild, when, () => `This game expires ${when}, unless you type or move.`);
}

// Only once, so that the Back button leads to the completion code and stays there.
function redirectOnce(address, draft) {
  if (!draft.redirected) setTimeout(() => location.assign(address), REDIRECT_MS);
  draft.redirected = true;
}

function sheet(page) {
  const asks = page.stage === "consent";
  const onclick = () => send({ do: asks ? "join" : "begin" });
  const button = el("button", { disabled: asks, onclick }, page.button);
  const onchange = (event) => (button.disabled = !event.target.checked);
  return el("section.md-card.md-sheet", {},
    el("h2", {}, page.heading),
    paragraphs(page.paragraphs),
    page.code && el("p.md-code", {}, page.code),
    page.redirect && el("p", {}, "If you are not taken back in a moment, ",
      el("a", { href: page.redirect, target: "_top" }, "return to the site that sent you"), "."),
    asks && el("label.md-agree", {},
      el("input", { type: "checkbox", onchange }), "I have read this, and I agree to take part."),
    page.button && button,
    asks && el("p.md-hint", {}, "If you do not agree, close this page. Nothing has been stored."));
}

for (const type of ["input", "change", "click"]) {
  root.addEventListener(type, () => {
    saveDraft();
    noteActivity();
    if (expiry.hidden) return;
    expiry.hidden = true;
    look();
  });
}
window.addEventListener("hashchange", () => location.reload());
look();
