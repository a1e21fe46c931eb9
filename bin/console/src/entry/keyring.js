// Where the token is kept: for this tab, and for the whole device if its holder chooses.

const [KEY, FAREWELL] = ["holdfast-token", "holdfast-farewell"];

/** A tab's own comes first, so that each can be someone else. It is empty in one that has signed out. */
export const keptToken = () => sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY);

/** Whether this tab's token outlives it. */
export const isRemembered = () => localStorage.getItem(KEY) === keptToken();

/** @param {boolean} isWanted */
export function remember(isWanted) {
  if (isWanted) localStorage.setItem(KEY, keptToken() ?? "");
  else if (isRemembered()) localStorage.removeItem(KEY);
}

/** Makes it this tab's token. @param {string} token @param {boolean} isToRemember */
export function keepToken(token, isToRemember = false) {
  sessionStorage.setItem(KEY, token);
  if (isToRemember) remember(true);
}

/** @param {string} why For the sign-in page to say. */
export function forgetToken(why = "") {
  remember(false);
  keepToken("");
  sessionStorage.setItem(FAREWELL, why);
}

/** Why the last token was forgotten. It is given once. */
export function takeFarewell() {
  const why = sessionStorage.getItem(FAREWELL);
  sessionStorage.removeItem(FAREWELL);
  return why;
}
