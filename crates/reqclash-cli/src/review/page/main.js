// Loads the report, and connects the parts of the page.

/** @import { Finding, Overview, Report } from './api.js' */
import * as api from './api.js';
import { showFinding, showNothing } from './detail.js';
import { byId, counted, errorText, fill, html, number, typedById } from './dom.js';
import { setUpDraft } from './draft.js';
import { applyFilters, clearFilters, setUpFilters } from './filters.js';
import { showFootprint } from './footprint.js';
import { List } from './list.js';
import { setUpShortcuts, setUpTabs } from './navigation.js';
import { showOtherPairs } from './other-pairs.js';
import { setUpTerms } from './terms.js';
import { Triage } from './triage.js';

/** @param {Report} report */
function showSpecification({ inputs, counts, notices, unread, not_judged, stopped }) {
  const name = inputs.length === 1 ? inputs[0].source : counted(inputs.length, 'file');
  document.title = `${name} · reqclash`;
  fill(byId('specification'), html('b', {}, name), ` · ${counted(counts.requirements, 'requirement')}`);
  const unjudged = `The check is incomplete: ${counted(not_judged.length, 'pair')} not judged. See “Other pairs”.`;
  const stoppedEarly = stopped ? ['The check is incomplete: its budget ran out before any pair was judged.'] : [];
  const notRead = unread.length ? [`The check is incomplete: ${counted(unread.length, 'part')} of the input not read.`] : [];
  const warnings = [...notRead, ...(not_judged.length ? [unjudged] : stoppedEarly), ...notices];
  fill(byId('notices'), ...warnings.map((it) => html('p', { class: 'banner' }, it)));
}

/** @param {Finding[]} findings */
function showProgress(findings) {
  const done = findings.filter((it) => it.decision).length;
  fill(byId('decided-count'), `${number(done)} of ${number(findings.length)} decided`);
  Object.assign(typedById('progress', HTMLProgressElement), { max: findings.length || 1, value: done });
}

/** @param {Overview} overview */
function setUpFindings(overview) {
  const { findings } = overview.report;
  const list = new List((finding) => {
    sessionStorage.setItem('selected', finding?.id ?? '');
    triage.enableFor(finding);
    if (finding) showFinding(finding);
    else showNothing(findings.length ? 'No finding passes these filters.' : 'The check has no findings.');
  });
  const filter = (id = list.selected?.id) => list.show(applyFilters(findings), id);

  // A decided finding keeps its row until a filter changes, so the list does not move while it is being read.
  const refresh = async () => {
    try {
      const statuses = await api.statuses();
      // Another window has accepted a name, and the check has run again.
      if (statuses.map((it) => it.id).join() !== findings.map((it) => it.id).join()) return location.reload();
      const isCurrent = (/** @type {Finding} */ { decision }, /** @type {number} */ at) =>
        JSON.stringify(decision) === JSON.stringify(statuses[at].decision);
      if (findings.every(isCurrent)) return;
      statuses.forEach((status, at) => Object.assign(findings[at], status));
      showProgress(findings);
      list.move(0);
    } catch (error) {
      fill(byId('error'), errorText('Not up to date', error));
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
  byId('filters').addEventListener('submit', (event) => {
    event.preventDefault();
    list.focus();
  });
  setUpShortcuts(list);
  showProgress(findings);
  filter(sessionStorage.getItem('selected') ?? undefined);
  list.focus();
}

setUpTabs();
setUpDraft();
setUpTerms();
try {
  const overview = await api.overview();
  showSpecification(overview.report);
  setUpFindings(overview);
  showOtherPairs(overview.report);
  showFootprint(overview.report);
} catch (error) {
  fill(byId('error'), errorText('Not loaded', error));
  showNothing('Reload the page to try again.');
}
