// Connects the parts of the page.

/** @import { Finding, Report } from './api.js' */
import { setUpAdding } from './add.js';
import { showChanges, successors } from './changes.js';
import { showFinding, showNothing } from './detail.js';
import { byId, counted, fill, html, number, typedById } from './dom.js';
import { setUpDraft } from './draft.js';
import { applyFilters, isNarrowed, offerChoices, setUpFilters } from './filters.js';
import { showFootprint } from './footprint.js';
import { List } from './list.js';
import { setUpShortcuts, setUpTabs, showView } from './navigation.js';
import { showOtherPairs } from './other-pairs.js';
import { Review } from './review.js';
import { recall, remember } from './storage.js';
import { outdateTerms, setUpTerms } from './terms.js';
import { Triage } from './triage.js';

/** The report's findings, and those that an edit has removed while the reviewer was at them. @type {Finding[]} */
let findings = [];
/** The findings that keep their rows until a filter changes, so the list does not move while it is being read. */
let kept = /** @type {Set<string>} */ (new Set());
/** @type {string | null} */
let lastProblem = null;

const review = new Review({
  onReport({ report, reviewer, file }, before) {
    Object.assign(triage, { reviewer, file });
    showSpecification(report);
    showOtherPairs(report);
    showFootprint(report);
    offerChoices(report.findings);
    if (before) {
      keepPlace(report);
      showChanges(before, report, show);
      outdateTerms();
    } else {
      findings = report.findings;
      fill(byId('saved'), `Deciding as ${reviewer}`);
      filter(recall('selected'));
      list.focus();
    }
    showProgress();
  },
  onDecisions() {
    showProgress();
    filter(list.selected?.id);
  },
  onProgress(isChecking, problem) {
    byId('checking').hidden = !isChecking;
    if (problem === lastProblem) return;
    fill(byId('problem'), problem && `Not up to date: ${problem}`);
    if (lastProblem) triage.forget(lastProblem);
    lastProblem = problem;
  },
});

/** @type {List} */
const list = new List((id) => triage.standingOf(id), (finding) => {
  remember('selected', finding?.id ?? '');
  triage.render();
  if (finding) showFinding(finding);
  else if (!findings.length) showNothing('The check has no findings.');
  else if (isNarrowed()) showNothing('No finding passes these filters.');
  else showNothing('The review is done: every finding is accepted or a false alarm.');
});

/** @type {Triage} */
const triage = new Triage(review, list, show);

/** @param {string | undefined} selected */
function filter(selected) {
  const listed = applyFilters(findings, kept);
  kept = new Set(listed.map((it) => it.id));
  list.show(listed, selected);
}

/** Selects a finding, even if the filters hide it. @param {string} id */
function show(id) {
  showView('findings');
  kept.add(id);
  filter(findings.some((it) => it.id === id) ? id : list.selected?.id);
  list.focus();
}

/** A finding that is gone keeps its row while it is selected or has a reason. @param {Report} report */
function keepPlace(report) {
  const [before, selected] = [findings, list.selected?.id];
  const next = successors(before, report.findings);
  findings = [...report.findings];
  before.forEach((finding, at) => {
    if (next.get(finding.id) || (finding.id !== selected && !triage.standingOf(finding.id))) return;
    const resolved = report.resolved.filter((it) => it.fingerprint === finding.fingerprint);
    findings.splice(at, 0, { ...finding, status: 'gone', decision: null, lapsed: resolved, group: -1 - at });
  });
  const successor = (/** @type {string} */ id) => next.get(id)?.id ?? id;
  kept = new Set([...kept].map(successor));
  triage.carryOver(next);
  filter(selected && successor(selected));
}

/** @param {Report} report */
function showSpecification({ inputs, counts, notices, unread, not_judged, stopped, against, since }) {
  const sides = Map.groupBy(inputs, (it) => it.party === 'ours').values();
  const name = [...sides].map((own) => (own.length === 1 ? own[0].source : counted(own.length, 'file'))).join(' against ');
  const size = against ? `${number(against.theirs)} and ${number(against.ours)} requirements` : counted(counts.requirements, 'requirement');
  document.title = `${name} · reqclash`;
  fill(byId('specification'), html('b', {}, name), since && ` · new since ${since.version}`, ` · ${size}`);
  const unjudged = `The check is incomplete: ${counted(not_judged.length, 'pair')} not judged. See “Other pairs”.`;
  const stoppedEarly = stopped ? ['The check is incomplete: its budget ran out before any pair was judged.'] : [];
  const notRead = unread.length ? [`The check is incomplete: ${counted(unread.length, 'part')} of the input not read.`] : [];
  const warnings = [...notRead, ...(not_judged.length ? [unjudged] : stoppedEarly), ...notices];
  fill(byId('notices'), ...warnings.map((it) => html('p', { class: 'banner' }, it)));
}

function showProgress() {
  const all = review.findings;
  const done = all.filter((it) => it.decision).length;
  const confirmed = all.filter((it) => it.decision?.state === 'confirmed').length;
  fill(byId('decided-count'), `${number(done)} of ${number(all.length)} decided`);
  Object.assign(typedById('progress', HTMLProgressElement), { max: all.length || 1, value: done });
  const rest = confirmed ? `${counted(confirmed, 'confirmed finding')} to fix.` : 'Nothing is left to fix.';
  fill(byId('done'), done > 0 && done === all.length && `Every finding is decided. ${rest}`);
}

setUpTabs();
setUpDraft();
setUpTerms(() => review.update());
setUpShortcuts(list);
setUpFilters(() => {
  kept.clear();
  findings = findings.filter((it) => it.status !== 'gone' || triage.standingOf(it.id));
  // A search goes to its best match.
  filter(document.activeElement === byId('search') ? undefined : list.selected?.id);
});
byId('filters').addEventListener('submit', (event) => {
  event.preventDefault();
  list.focus();
});
setUpAdding(async (id) => {
  await review.update({ hasWritten: true });
  triage.remember(id ?? '');
  fill(byId('saved'), id ? `Saved: ${id}, in ${triage.file}` : 'Saved, but not listed: the change did not bring it');
  if (id) show(id);
});
review.follow();
