// The pairs that are no findings now, but that a reviewer should know about.

/** @import { PastFinding, Report, Unjudged } from './api.js' */
import { fill, html, number, part } from './dom.js';
import { decided, sideBySide } from './pair.js';

/** A model that fails can leave thousands of pairs. */
const BATCH = 50;

/** @param {Unjudged} pair */
export const unjudged = (pair) => html('div', { class: 'diagnosis' }, html('p', {}, pair.reason), sideBySide(pair));

/** @param {PastFinding} pair */
const past = (pair) => html('div', { class: 'diagnosis' }, decided(pair.decision), sideBySide(pair));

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
export function showHistory({ not_judged, resolved, unexamined }) {
  fill(part('history'),
    section('Not judged', 'These needed a model and got no answer. They may conflict.', not_judged, unjudged),
    section('Resolved', 'These were decided, and an edit has made them go away.', resolved, past),
    section('Not examined', 'These were decided, but other files or settings found them.', unexamined, past));
  const count = not_judged.length + resolved.length + unexamined.length;
  if (count) part('tab-history').append(' ', html('span', { class: 'badge' }, number(count)));
}
