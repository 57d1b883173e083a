import { el, fill, paragraphs } from "./elements.js";
import { gameScreen } from "./game.js";

const RETRY_MS = 1500;
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// A study's key stays out of the address, where copying the link would share it.
function visitorKey(home) {
  if (home === "link") return location.hash.slice(1);
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  const fresh = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  const anew = location.hash === "#new";
  if (anew) history.replaceState(null, "", location.pathname + location.search);
  try {
    const name = `minddial ${location.pathname}`;
    if (anew || !localStorage.getItem(name)) localStorage.setItem(name, fresh);
    return localStorage.getItem(name);
  } catch {
    // Storage is off. The tab's own history still outlasts a reload.
    if (!history.state?.key) history.replaceState({ key: fresh }, "");
    return history.state.key;
  }
}

// The server's answer to a click, or null if there was none.
async function post(click) {
  // Unlike the page's own address, `origin` holds no password, which `fetch` would refuse.
  const address = new URL("click", location.origin + location.pathname);
  const headers = { "Content-Type": "application/json" };
  try {
    const response = await fetch(address, { method: "POST", headers, body: JSON.stringify(click) });
    return response.ok ? await response.json() : null;
  } catch {
    return null;
  }
}

function start(root) {
  const key = visitorKey(root.dataset.keys);
  const [offline, progress, body] =
    [".md-offline", ".md-progress", ".md-body"].map((name) => root.querySelector(name));
  offline.textContent = "The connection is lost. Keep this page open, and it will carry on by itself.";
  window.addEventListener("hashchange", () => location.reload());

  let [page, game, timer, latest] = [{ game: 0 }, null, null, 0];

  // A click is sent until it is answered. The server takes a repeated one only once.
  async function send(click) {
    clearTimeout(timer);
    const [mine, whole] = [++latest, { key, game: page.game, ...click }];
    let answer = await post(whole);
    while (!answer && mine === latest) {
      offline.hidden = false;
      await sleep(RETRY_MS);
      answer = await post(whole);
    }
    if (mine !== latest) return;
    offline.hidden = true;
    page = answer;
    show();
    if (page.stage !== "playing") return;
    const wait = page.screen.asked ? 5 : click.do === "look" ? 0.7 : page.pause;
    timer = setTimeout(() => send({ do: "look" }), wait * 1000);
  }

  function show() {
    progress.textContent = page.progress;
    if (page.screen) {
      fill(body, page.game, () => (game = gameScreen(send)).node);
      game.show(page);
    } else if (fill(body, page, sheet)) window.scrollTo(0, 0);
  }

  function sheet() {
    const asks = page.stage === "consent";
    const onclick = () => send({ do: asks ? "join" : "begin" });
    const button = el("button", { disabled: asks, onclick }, page.button);
    const onchange = (event) => (button.disabled = !event.target.checked);
    return el("section.md-card.md-sheet", {},
      el("h2", {}, page.heading),
      paragraphs(page.paragraphs),
      page.code && el("p.md-code", {}, page.code),
      asks && el("label.md-agree", {},
        el("input", { type: "checkbox", onchange }), "I have read this, and I agree to take part."),
      page.button && button,
      asks && el("p.md-hint", {}, "If you do not agree, close this page. Nothing has been stored."));
  }

  send({ do: "look" });
}

start(document.querySelector(".md"));
