// Which findings are listed. The choice outlasts a reload of the tab.

/** @import { Finding } from './api.js' */
import { counted, fill, html, number, part, typed } from './dom.js';

const form = typed('filters', HTMLFormElement);
const fields = [...form.querySelectorAll('input'), ...form.querySelectorAll('select')];

/** The choices of status that a finding meets. @param {Finding} finding */
function standingsOf({ status, decision }) {
  if (!decision) return ['open', 'undecided', status];
  return decision.state === 'confirmed' ? ['open', decision.state] : [decision.state];
}

/** @param {Finding} finding */
const wordsOf = ({ id, fingerprint, reason, decision, a, b }) =>
  [id, fingerprint, reason, decision?.why, decision?.by, ...[a, b].flatMap((it) => [it.id, it.text, it.location])]
    .join('\n')
    .toLowerCase();

/** @param {Finding[]} findings @param {() => void} onChange */
export function setUpFilters(findings, onChange) {
  for (const key of /** @type {const} */ (['verdict', 'kind'])) {
    const names = new Set(findings.map((it) => it[key]));
    part(`${key}s`).append(...[...names].map((name) => html('option', {}, name)));
  }
  for (const field of fields) field.value = sessionStorage.getItem(field.name) ?? field.value;
  // An earlier review on this port may have had other kinds.
  for (const menu of form.querySelectorAll('select')) menu.selectedIndex = Math.max(0, menu.selectedIndex);
  form.addEventListener('input', onChange);
}

export function clearFilters() {
  for (const field of fields) field.value = '';
}

/** Those that pass. Also says how many they are. @param {Finding[]} findings */
export function applyFilters(findings) {
  for (const field of fields) sessionStorage.setItem(field.name, field.value);
  const { search, standing, verdict, kind } = Object.fromEntries(fields.map((it) => [it.name, it.value]));
  const terms = search.toLowerCase().split(/\s+/).filter(Boolean);
  const passing = findings.filter((it) =>
    (!standing || standingsOf(it).includes(standing)) &&
    (!verdict || it.verdict === verdict) &&
    (!kind || it.kind === kind) &&
    terms.every((term) => wordsOf(it).includes(term)));
  fill(part('shown'), `${number(passing.length)} of ${counted(findings.length, 'finding')}`);
  return passing;
}
