// Keeps what a page shows in its URL, so that every view has its own.

/** @param {string} key @returns {string} its value in the URL, or "" */
export function recalled(key) {
  return new URLSearchParams(location.search).get(key) ?? "";
}

/** @param {Record<string, string | number | undefined>} state Empty values leave the URL. */
export function remember(state) {
  const url = new URL(location.href);
  for (const key of Object.keys(state)) url.searchParams.delete(key);
  for (const [key, value] of queryOf(state)) url.searchParams.set(key, value);
  history.replaceState(history.state, "", url);
}

/** @param {Record<string, string | number | undefined>} state @returns {URLSearchParams} the values that are not empty */
export function queryOf(state) {
  return new URLSearchParams(
    Object.entries(state).flatMap(([key, value]) => ((value ?? "") === "" ? [] : [[key, String(value)]])),
  );
}
