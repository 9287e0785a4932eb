// Loads the report, and ties the parts of the page together.

/** @import { Finding, Overview, Report } from './api.js' */
import * as api from './api.js';
import { showFinding, showNothing } from './detail.js';
import { counted, failure, fill, html, number, part, typed } from './dom.js';
import { setUpDraft } from './draft.js';
import { applyFilters, clearFilters, setUpFilters } from './filters.js';
import { showFootprint } from './footprint.js';
import { showHistory } from './history.js';
import { setUpKeys } from './keys.js';
import { List } from './list.js';
import { setUpTabs } from './tabs.js';
import { Triage } from './triage.js';

/** @param {Report} report */
function showSubject({ inputs, counts, notices, not_judged, stopped }) {
  const name = inputs.length === 1 ? inputs[0].source : counted(inputs.length, 'file');
  document.title = `${name} · reqclash`;
  fill(part('subject'), html('b', {}, name), ` · ${counted(counts.requirements, 'requirement')}`);
  const gap = `The check is incomplete: ${counted(not_judged.length, 'pair')} not judged. See “Other pairs”.`;
  const early = stopped ? ['The check is incomplete: its budget ran out before any pair was judged.'] : [];
  const warnings = [...(not_judged.length ? [gap] : early), ...notices];
  fill(part('notices'), ...warnings.map((it) => html('p', { class: 'banner' }, it)));
}

/** @param {Finding[]} findings */
function showProgress(findings) {
  const done = findings.filter((it) => it.decision).length;
  fill(part('tally'), `${number(done)} of ${number(findings.length)} decided`);
  Object.assign(typed('progress', HTMLProgressElement), { max: findings.length || 1, value: done });
}

/** @param {Overview} overview */
function setUpFindings(overview) {
  const { findings } = overview.report;
  const list = new List((finding) => {
    sessionStorage.setItem('selected', finding?.id ?? '');
    triage.offer(finding);
    if (finding) showFinding(finding);
    else showNothing(findings.length ? 'No finding passes these filters.' : 'The check has no findings.');
  });
  const filter = (id = list.selected?.id) => list.show(applyFilters(findings), id);

  // A decided finding keeps its row until a filter changes, so the list does not shift under the reader.
  const refresh = async () => {
    try {
      const standings = await api.standings();
      const isCurrent = (/** @type {Finding} */ { decision }, /** @type {number} */ at) =>
        JSON.stringify(decision) === JSON.stringify(standings[at].decision);
      if (findings.every(isCurrent)) return;
      standings.forEach((standing, at) => Object.assign(findings[at], standing));
      showProgress(findings);
      list.move(0);
    } catch (error) {
      fill(part('error'), failure('Not up to date', error));
    }
  };
  const triage = new Triage(overview, list, async (id) => {
    await refresh();
    if (list.select(id)) return;
    clearFilters();
    filter(id);
  });
  // Someone may have decided in a terminal, or pulled with git.
  window.addEventListener('focus', refresh);

  setUpFilters(findings, () => filter());
  part('filters').addEventListener('submit', (event) => {
    event.preventDefault();
    list.focus();
  });
  setUpKeys(list);
  showProgress(findings);
  filter(sessionStorage.getItem('selected') ?? undefined);
  list.focus();
}

setUpTabs();
setUpDraft();
try {
  const overview = await api.overview();
  showSubject(overview.report);
  setUpFindings(overview);
  showHistory(overview.report);
  showFootprint(overview.report);
} catch (error) {
  fill(part('error'), failure('Not loaded', error));
  showNothing('Reload the page to try again.');
}
