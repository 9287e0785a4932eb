// Two requirements side by side, and the words for what was found and decided about them.

/** @import { Decision, Finding, Pair, Side } from './api.js' */
import { html } from './dom.js';

/** A chip in the colour of a verdict, a status or a decision. @param {string} name */
export const badge = (name) => html('span', { class: `badge ${name}` }, name.replace('-', ' '));

/** Long ids differ at the end. @param {string} id @param {number} most */
export const shortId = (id, most) => ([...id].length > most ? `…${[...id].slice(1 - most).join('')}` : id);

/** Spans count Unicode scalar values, where a string's indices count UTF-16 units. @param {Side} side */
function marked({ text, spans = [] }) {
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

/** @param {Pair & { verdict?: string }} pair */
export function sideBySide({ a, b, verdict = '' }) {
  // Marking all of a duplicate would point at nothing.
  const card = (/** @type {Side} */ side) =>
    html('figure', {},
      html('figcaption', {}, html('b', {}, side.id), html('span', { class: 'muted' }, side.location ?? side.source)),
      html('blockquote', {}, ...(verdict === 'duplicate' ? [side.text] : marked(side))));
  return html('div', { class: `pair ${verdict}` }, card(a), card(b));
}

/** @param {Decision} decision */
export const decided = ({ state, by, at, why }) =>
  html('p', { class: 'decision' },
    badge(state), html('span', { class: 'muted' }, `by ${by} on ${at.split('T')[0]}`), why && html('q', {}, why));

/** @type {Record<string, string>} */
const STEPS = { rule: 'a rule', alignment: 'their wording', slm: 'the language model' };

/** What is wrong, and where. @param {Finding} finding @param {'h2' | 'h3'} heading */
export function diagnosis(finding, heading) {
  const { verdict, kind, confidence, decided_by, reason, situation } = finding;
  const basis = `found by ${STEPS[decided_by] ?? 'the entailment model'} · confidence ${confidence.toFixed(2)}`;
  return html('div', { class: 'diagnosis' },
    html('p', { class: 'facts' }, badge(verdict), html('b', {}, kind), html('span', { class: 'muted' }, basis)),
    html(heading, {}, reason),
    sideBySide(finding),
    situation && html('p', { class: 'muted' }, `Both apply ${situation}.`));
}
