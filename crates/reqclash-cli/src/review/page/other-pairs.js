// The view of the pairs that are not findings: not judged, resolved, removed, or not covered.

/** @import { PastFinding, Report, Unjudged } from './api.js' */
import { byId, counted, fill, html, number } from './dom.js';
import { card, decisionLine, edits, findingCard, sideBySide } from './finding.js';

/** Pairs are shown this many at a time, since a model that fails can leave thousands. */
const BATCH = 50;

/** @param {Unjudged} pair */
export const unjudged = (pair) => html('div', { class: 'finding' }, html('p', {}, pair.reason), sideBySide(pair));

/** @param {PastFinding} pair */
const past = (pair) =>
  html('div', { class: 'finding' }, decisionLine(pair.decision), ...(pair.edits.length ? edits(pair) : [sideBySide(pair)]));

/** @template P @param {string} title @param {string} meaning @param {P[]} pairs @param {(pair: P) => Element} draw */
function section(title, meaning, pairs, draw) {
  const list = html('div', {});
  const more = html('button', {}, 'Show more');
  const extend = () => {
    list.append(...pairs.slice(list.childElementCount, list.childElementCount + BATCH).map(draw));
    more.hidden = list.childElementCount === pairs.length;
  };
  more.addEventListener('click', extend);
  extend();
  const heading = html('h2', {}, `${title} `, html('span', { class: 'badge' }, number(pairs.length)));
  return html('section', {}, heading, html('p', { class: 'muted' }, meaning), list, more);
}

/** @param {Report} report */
export function showOtherPairs({ not_judged, resolved, unexamined, counts, against, since }) {
  const coverage = `The check examined ${number(counts.candidates)} of ${counted(counts.possible_pairs, 'possible pair')}. ` +
    `The other ${number(counts.never_examined)} are too unlike to be retrieved, and were never examined.`;
  fill(byId('other-pairs'),
    html('section', {}, html('p', {}, coverage)),
    section('Not judged', 'These needed a model and got no answer. They may conflict.', not_judged, unjudged),
    section('Resolved', 'These were decided, and the check no longer reports them. See that each edit has mended its finding.',
      resolved, past),
    since && section('Removed', `These were findings in ${since.version}. The change left ${counted(since.unchanged, 'other')} untouched.`,
      since.removed, (it) => findingCard(it, 'h3')),
    against && section('Ours with no counterpart', 'None of theirs resembles these. This is only a hint.',
      against.unmatched, (it) => html('div', { class: 'sides single' }, card(it))),
    section('Not covered', 'These were decided, but this check has other files or settings.', unexamined, past));
  const count = not_judged.length + resolved.length + unexamined.length + (since?.removed.length ?? 0) +
    (against?.unmatched.length ?? 0);
  fill(byId('tab-other-pairs'), 'Other pairs ', count > 0 && html('span', { class: 'badge' }, number(count)));
}
