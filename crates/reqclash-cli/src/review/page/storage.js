// What a window remembers across a reload. The keys hold the token, so another review on this port starts afresh.

/** @param {string} name */
const keyOf = (name) => `${location.pathname}${name}`;

/** @param {string} name */
export const recall = (name) => sessionStorage.getItem(keyOf(name)) ?? undefined;

/** @param {string} name @param {string} value */
export const remember = (name, value) => sessionStorage.setItem(keyOf(name), value);

/** A duplicated tab inherits the storage, so what belongs to this window alone is stored only during a reload.
 * @template T @param {string} name @param {T} initial An object, which may be changed. @returns {T} */
export function ownState(name, initial) {
  const state = JSON.parse(recall(name) ?? 'null') ?? initial;
  sessionStorage.removeItem(keyOf(name));
  addEventListener('pagehide', () => remember(name, JSON.stringify(state)));
  return state;
}
