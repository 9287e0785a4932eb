// The elements that show a finding: its requirements side by side, its verdict and reason, and its decision.

/** @import { Decision, Finding, Side, Sides } from './api.js' */
import { sidesOf } from './api.js';
import { html } from './dom.js';

/** A label in the colour of a verdict, a status or a decision. @param {string} name */
export const badge = (name) => html('span', { class: `badge ${name}` }, name.replace('-', ' '));

/** Keeps the end of a long id, which is where ids usually differ. @param {string} id @param {number} most */
export const shortId = (id, most) => ([...id].length > most ? `…${[...id].slice(1 - most).join('')}` : id);

/** Spans count Unicode scalar values, where a string's indices count UTF-16 units. @param {Side} side */
export function marked({ text, spans = [] }) {
  const letters = [...text];
  const pieces = [];
  let done = 0;
  for (const [start, end] of spans) {
    const from = Math.max(start, done);
    pieces.push(letters.slice(done, from).join(''), html('mark', {}, letters.slice(from, end).join('')));
    done = Math.max(from, end);
  }
  return [...pieces, letters.slice(done).join('')];
}

/** @param {Sides<Side> & { verdict?: string }} finding */
export function sideBySide(finding) {
  const { verdict = '' } = finding;
  // A duplicate is not marked, since its spans cover the whole text.
  const card = (/** @type {Side} */ side) =>
    html('figure', {},
      html('figcaption', {}, html('b', {}, side.id), html('span', { class: 'muted' }, side.location ?? side.source)),
      html('blockquote', {}, ...(verdict === 'duplicate' ? [side.text] : marked(side))));
  return html('div', { class: `sides ${verdict}` }, ...sidesOf(finding).map(card));
}

/** @param {Decision} decision */
export const decisionLine = ({ state, by, at, why }) =>
  html('p', { class: 'decision' },
    badge(state), html('span', { class: 'muted' }, `by ${by} on ${at.split('T')[0]}`), why && html('q', {}, why));

/** @type {Record<string, string>} */
const STEPS = { rule: 'a rule', proof: 'a proof', alignment: 'their wording', slm: 'the language model' };

/** @param {Finding} finding @param {'h2' | 'h3'} heading */
export function findingCard(finding, heading) {
  const { verdict, kind, confidence, decided_by, reason, situation } = finding;
  const basis = `found by ${STEPS[decided_by] ?? 'the entailment model'} · confidence ${confidence.toFixed(2)}`;
  return html('div', { class: 'finding' },
    html('p', { class: 'facts' }, badge(verdict), html('b', {}, kind), html('span', { class: 'muted' }, basis)),
    html(heading, {}, reason),
    sideBySide(finding),
    situation && html('p', { class: 'muted' }, `Both apply ${situation}.`));
}
