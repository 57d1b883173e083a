// The page's conversation with the server: one request at a time, each sent until it is answered.
// The server takes a repeated click only once.
const TIMEOUT_MS = 8000;
const RETRY_MS = 1500;
const REFUSALS = [400, 401, 403, 413, 415];

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// Resolves to `{ page }`, or else to `{ trouble }`, which is "slow", "down" or "refused".
async function post(click) {
  // Unlike the page's own address, `origin` holds no password, which `fetch` would refuse.
  const address = new URL("click", location.origin + location.pathname);
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const headers = { "Content-Type": "application/json" };
  const body = JSON.stringify(click, (_, value) => value?.toWellFormed?.() ?? value);
  try {
    const response = await fetch(address, { method: "POST", headers, body, signal });
    if (response.ok) return { page: await response.json() };
    return { trouble: REFUSALS.includes(response.status) ? "refused" : "down" };
  } catch {
    return { trouble: signal.aborted ? "slow" : "down" };
  }
}

// Seconds until the page looks for news, or null if none can come.
function nextLook(page, click) {
  if (page.stage !== "playing") return null;
  const { asked, expires_in: left } = page.screen;
  if (!asked) return click.do === "look" ? 0.7 : page.pause;
  return left === null ? 1 : Math.min(Math.max(left / 4, 0.25), 5);
}

// `onPage(page)` gets every answer, and `onTrouble(kind, tries)` every failure.
export function connect(identity, onPage, onTrouble) {
  let [queue, timer, game, active] = [Promise.resolve(), null, 0, false];

  async function deliver(click) {
    for (let tries = 1; ; tries++) {
      clearTimeout(timer);
      const wasActive = active;
      active = false;
      const { page, trouble } = await post({ ...identity, ...click, active: wasActive });
      if (page) {
        game = page.game;
        const seconds = nextLook(page, click);
        if (seconds !== null) timer = setTimeout(look, seconds * 1000);
        return onPage(page);
      }
      active ||= wasActive;
      onTrouble(trouble, tries);
      if (trouble === "refused") return;
      await sleep(RETRY_MS);
    }
  }

  // Resolves once the answer has been shown.
  function send(click) {
    const whole = { game, ...click };
    return (queue = queue.then(() => deliver(whole)).catch(reportError));
  }

  const look = () => send({ do: "look" });
  // The next request tells the server that the person is still there.
  const noteActivity = () => (active = true);
  return { send, look, noteActivity };
}
