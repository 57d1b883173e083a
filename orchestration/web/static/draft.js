// What the person has typed or chosen and not yet sent. It outlasts a reload, but not the tab.
const NAME = `minddial draft ${location.pathname}`;
let current = null;

// The draft of one game of one visitor, whom `owner` names. Any other draft is dropped.
export function openDraft(owner) {
  current = { owner, text: "", to: [], forms: {}, ratings: [], sent: null };
  try {
    const stored = JSON.parse(sessionStorage.getItem(NAME));
    if (stored?.owner === owner) current = stored;
  } catch {
    // Storage is off, so the draft lasts only as long as the page.
  }
  return current;
}

export function saveDraft() {
  try {
    if (current) sessionStorage.setItem(NAME, JSON.stringify(current));
  } catch {
    // As above.
  }
}
