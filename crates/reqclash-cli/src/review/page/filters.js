// Which findings are listed. The choice is kept when the tab is reloaded.

/** @import { Finding } from './api.js' */
import { byId, counted, fill, html, number, typedById } from './dom.js';
import { search } from './search.js';
import { recall, remember } from './storage.js';

const form = typedById('filters', HTMLFormElement);
const menus = [...form.querySelectorAll('select')];
const fields = [typedById('search', HTMLInputElement), ...menus];

/** The values of the status filter that a finding matches. @param {Finding} finding */
function statusesOf({ status, decision }) {
  if (!decision) return ['open', 'undecided', status];
  return decision.state === 'confirmed' ? ['open', decision.state] : [decision.state];
}

/** @param {() => void} onChange */
export function setUpFilters(onChange) {
  form.addEventListener('input', onChange);
  byId('show-hidden').addEventListener('click', () => {
    for (const menu of menus) menu.value = '';
    onChange();
  });
}

/** Offers the verdicts and kinds of these findings, and the one that is chosen. @param {Finding[]} findings */
export function offerChoices(findings) {
  for (const key of /** @type {const} */ (['verdict', 'kind'])) {
    const menu = typedById(`${key}s`, HTMLSelectElement);
    const names = new Set([...findings.map((it) => it[key]), recall(key) ?? ''].filter(Boolean));
    fill(menu, menu.options[0], ...[...names].map((name) => html('option', {}, name)));
  }
  for (const field of fields) field.value = recall(field.name) ?? field.value;
}

/** Whether anything but the default filter is set. */
export const isNarrowed = () => fields.some(({ name, value }) => value !== (name === 'status' ? 'open' : ''));

/**
 * Returns the findings that pass or are `kept`, and shows their number.
 * @param {Finding[]} findings @param {Set<string>} kept
 */
export function applyFilters(findings, kept) {
  for (const field of fields) remember(field.name, field.value);
  const { search: query, status, verdict, kind } = Object.fromEntries(fields.map((it) => [it.name, it.value]));
  const matches = search(findings, query);
  const isMatch = new Set(matches);
  const passes = (/** @type {Finding} */ it) =>
    (!status || statusesOf(it).includes(status)) && (!verdict || it.verdict === verdict) && (!kind || it.kind === kind);
  const listed = [
    ...matches.filter((it) => passes(it) || kept.has(it.id)),
    ...findings.filter((it) => !isMatch.has(it) && kept.has(it.id)),
  ];
  const count = (/** @type {Finding[]} */ some) => some.filter((it) => it.status !== 'gone').length;
  const hidden = query.trim() ? matches.filter((it) => !passes(it) && !kept.has(it.id)).length : 0;
  fill(byId('shown'), `${number(count(listed))} of ${counted(count(findings), 'finding')}`);
  fill(byId('show-hidden'), hidden > 0 && `Show ${number(hidden)} more that the filters hide`);
  return listed;
}
