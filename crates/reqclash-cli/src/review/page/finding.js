// The elements that show a finding: its requirements side by side, its verdict and reason, and its decision.

/** @import { Decision, Finding, PastFinding, Side, Sides } from './api.js' */
import { sidesOf } from './api.js';
import { html } from './dom.js';

/** A label in the colour of a verdict, a status or a decision. @param {string} name */
export const badge = (name) => html('span', { class: `badge ${name}` }, name.replace('-', ' '));

/** @param {Sides<Side>} finding */
export const idsOf = (finding) => sidesOf(finding).map((it) => it.id).join(' · ');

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

/** @param {Side} side @param {string} [caption] @param {Node | false} [action] */
export const card = (side, caption = side.location ?? side.source, action = false) =>
  html('figure', {},
    html('figcaption', {},
      html('b', {}, side.id), side.party && badge(side.party), html('code', { class: 'muted' }, caption), action),
    html('blockquote', {}, ...marked(side)));

/** @param {Sides<Side> & { verdict?: string }} finding @param {(side: Side) => Node} [action] */
export function sideBySide(finding, action) {
  const { verdict = '' } = finding;
  // A duplicate is not marked, since its spans cover the whole text.
  const sides = sidesOf(finding).map((side) => (verdict === 'duplicate' ? { ...side, spans: [] } : side));
  return html('div', { class: `sides ${verdict}` }, ...sides.map((side) => card(side, undefined, action?.(side))));
}

/** Each requirement as it was decided, beside what it is now, with the changed words marked. @param {PastFinding} past */
export const edits = (past) =>
  sidesOf(past).map((old, at) => {
    const { removed, now } = past.edits[at];
    const cards = now && now.text !== old.text
      ? [card({ ...old, spans: removed }, 'was'), card(now, 'is now')]
      : [card(now ?? old, now ? 'unchanged' : 'deleted')];
    return html('div', { class: 'sides edit' }, ...cards);
  });

const TIME = new Intl.DateTimeFormat('en-GB', {
  year: 'numeric', month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit', timeZoneName: 'short',
});

/** @param {Decision} decision */
export function decisionLine({ state, by, at, why }) {
  // The file of decisions may have been edited by hand.
  const time = Number.isNaN(Date.parse(at)) ? at : TIME.format(new Date(at));
  return html('p', { class: 'decision' },
    badge(state), html('span', { class: 'muted' }, `by ${by} on ${time}`), why && html('q', {}, why));
}

/** @type {Record<string, string>} */
const STEPS = {
  rule: 'a rule', proof: 'a proof', alignment: 'their wording', slm: 'the language model', reviewer: 'a reviewer',
};

/** @param {Finding} finding @param {'h2' | 'h3'} heading @param {(side: Side) => Node} [action] */
export function findingCard(finding, heading, action) {
  const { verdict, kind, confidence, decided_by, reason, situation, reworded } = finding;
  const basis = `found by ${STEPS[decided_by] ?? 'the entailment model'} · confidence ${confidence.toFixed(2)}`;
  return html('div', { class: 'finding' },
    html('p', { class: 'facts' }, badge(verdict), html('b', {}, kind), html('span', { class: 'muted' }, basis)),
    html(heading, {}, reason),
    sideBySide(finding, action),
    reworded && html('p', { class: 'muted' }, 'These requirements made a finding before the edit, too.'),
    situation && html('p', { class: 'muted' }, `Both apply ${situation}.`));
}
