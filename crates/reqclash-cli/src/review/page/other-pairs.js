// The view of the pairs that are not findings: not judged, resolved, or not examined.

/** @import { PastFinding, Report, Unjudged } from './api.js' */
import { byId, fill, html, number } from './dom.js';
import { decisionLine, sideBySide } from './finding.js';

/** Pairs are shown this many at a time, since a model that fails can leave thousands. */
const BATCH = 50;

/** @param {Unjudged} pair */
export const unjudged = (pair) => html('div', { class: 'finding' }, html('p', {}, pair.reason), sideBySide(pair));

/** @param {PastFinding} pair */
const past = (pair) => html('div', { class: 'finding' }, decisionLine(pair.decision), sideBySide(pair));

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
export function showOtherPairs({ not_judged, resolved, unexamined }) {
  fill(byId('other-pairs'),
    section('Not judged', 'These needed a model and got no answer. They may conflict.', not_judged, unjudged),
    section('Resolved', 'These were decided, and an edit has made them go away.', resolved, past),
    section('Not examined', 'These were decided, but other files or settings found them.', unexamined, past));
  const count = not_judged.length + resolved.length + unexamined.length;
  if (count) byId('tab-other-pairs').append(' ', html('span', { class: 'badge' }, number(count)));
}
