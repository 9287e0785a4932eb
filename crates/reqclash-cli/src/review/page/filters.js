// Which findings are listed. The choice is kept when the tab is reloaded.

/** @import { Finding } from './api.js' */
import { sidesOf } from './api.js';
import { byId, counted, fill, html, number, typedById } from './dom.js';

const form = typedById('filters', HTMLFormElement);
const fields = [...form.querySelectorAll('input'), ...form.querySelectorAll('select')];

/** The values of the status filter that a finding matches. @param {Finding} finding */
function statusesOf({ status, decision }) {
  if (!decision) return ['open', 'undecided', status];
  return decision.state === 'confirmed' ? ['open', decision.state] : [decision.state];
}

/** @param {Finding} finding */
function searchText(finding) {
  const { id, fingerprint, reason, decision } = finding;
  const sides = sidesOf(finding).flatMap((it) => [it.id, it.text, it.location]);
  return [id, fingerprint, reason, decision?.why, decision?.by, ...sides].join('\n').toLowerCase();
}

/** @param {Finding[]} findings @param {() => void} onChange */
export function setUpFilters(findings, onChange) {
  for (const key of /** @type {const} */ (['verdict', 'kind'])) {
    const names = new Set(findings.map((it) => it[key]));
    byId(`${key}s`).append(...[...names].map((name) => html('option', {}, name)));
  }
  for (const field of fields) field.value = sessionStorage.getItem(field.name) ?? field.value;
  // An earlier review on this port may have had other kinds.
  for (const menu of form.querySelectorAll('select')) menu.selectedIndex = Math.max(0, menu.selectedIndex);
  form.addEventListener('input', onChange);
}

export function clearFilters() {
  for (const field of fields) field.value = '';
}

/** Returns the findings that pass, and shows their number. @param {Finding[]} findings */
export function applyFilters(findings) {
  for (const field of fields) sessionStorage.setItem(field.name, field.value);
  const { search, status, verdict, kind } = Object.fromEntries(fields.map((it) => [it.name, it.value]));
  const terms = search.toLowerCase().split(/\s+/).filter(Boolean);
  const passing = findings.filter((it) =>
    (!status || statusesOf(it).includes(status)) &&
    (!verdict || it.verdict === verdict) &&
    (!kind || it.kind === kind) &&
    terms.every((term) => searchText(it).includes(term)));
  fill(byId('shown'), `${number(passing.length)} of ${counted(findings.length, 'finding')}`);
  return passing;
}
