// What a new check has done to the findings of the one before.

/** @import { Finding, Report } from './api.js' */
import { sidesOf } from './api.js';
import { byId, fill, html } from './dom.js';
import { badge, idsOf } from './finding.js';

/** The banner names this many findings of each sort, and counts the rest. */
const MAX_NAMED = 4;

/** @param {Finding} finding */
const requirementsOf = (finding) => sidesOf(finding).map((it) => `${it.source}#${it.id}`).sort().join('\n');

/**
 * What each earlier finding has become: the one with its number, or else a new one of the same requirements.
 * @param {Finding[]} before @param {Finding[]} now @returns {Map<string, Finding | undefined>}
 */
export function successors(before, now) {
  const known = new Set(before.map((it) => it.id));
  const byNumber = new Map(now.map((it) => [it.id, it]));
  const reworded = new Map(now.filter((it) => !known.has(it.id)).map((it) => [requirementsOf(it), it]));
  return new Map(before.map((it) => [it.id, byNumber.get(it.id) ?? reworded.get(requirementsOf(it))]));
}

/** @param {Report} before @param {Report} now @param {(id: string) => void} show */
export function showChanges(before, now, show) {
  const next = successors(before.findings, now.findings);
  const [known, continued] = [new Set(next.keys()), new Set(next.values())];
  const appeared = now.findings.filter((it) => !known.has(it.id));
  const vanished = before.findings.filter((it) => !next.get(it.id));
  const resolved = new Set(now.resolved.map((it) => it.fingerprint));
  const sorts = Object.entries({
    new: appeared.filter((it) => it.status !== 'reopened' && !continued.has(it)),
    reopened: appeared.filter((it) => it.status === 'reopened'),
    reworded: appeared.filter((it) => it.status !== 'reopened' && continued.has(it)),
    resolved: vanished.filter((it) => resolved.has(it.fingerprint)),
    gone: vanished.filter((it) => !resolved.has(it.fingerprint)),
  }).filter(([, findings]) => findings.length);

  /** @param {string} sort @param {Finding} finding */
  const link = (sort, finding) => {
    if (sort === 'gone') return html('span', {}, idsOf(finding));
    const button = html('button', { class: 'link' }, idsOf(finding));
    button.addEventListener('click', () => (sort === 'resolved' ? byId('tab-other-pairs').click() : show(finding.id)));
    return button;
  };
  const close = html('button', { class: 'link close' }, 'Close');
  close.addEventListener('click', () => fill(byId('changes')));
  fill(byId('changes'),
    html('b', {}, sorts.length ? 'Checked again.' : 'Checked again; the findings are the same.'),
    ...sorts.flatMap(([sort, findings]) => [
      badge(sort),
      ...findings.slice(0, MAX_NAMED).map((it) => link(sort, it)),
      findings.length > MAX_NAMED && `and ${findings.length - MAX_NAMED} more`,
    ]),
    close);
}
