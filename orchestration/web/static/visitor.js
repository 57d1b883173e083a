// Who this browser is: its secret key, and the recruit whom the link names, if the study asks.
export function visitor({ kind, parameter }) {
  const recruit = parameter && new URLSearchParams(location.search).get(parameter)?.trim();
  const key = kind === "game" ? location.hash.slice(1) : studyKey();
  return recruit ? { key, recruit } : { key };
}

// A study's key stays out of the address, where copying the link would share it.
function studyKey() {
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
