// The knowledge graph around a finding: a column of phrases for each requirement, and a line where two name one entity.

/** @import { Neighbourhood, Phrase, Requirement } from './api.js' */
import { sidesOf } from './api.js';
import { html } from './dom.js';

const ROLES = ['actor', 'action', 'object', 'attribute', 'condition'];

/** One place for each requirement. @typedef {(Phrase | undefined)[]} Row */

/** @param {Phrase} phrase @param {Row} row The other phrases in it. */
const sharedBy = (phrase, row) =>
  phrase.entities.filter((name) => row.some((other) => other !== phrase && other?.entities.includes(name)));

/** Puts each phrase beside those that share most with it, or else beside one of its role. @param {Requirement[]} sides */
function rowsOf(sides) {
  /** @type {Row[]} */
  const rows = [];
  const roleOf = (/** @type {Row} */ row) => row.find(Boolean)?.role ?? '';
  sides.forEach(({ phrases }, column) => {
    const fit = (/** @type {Phrase} */ phrase, /** @type {Row} */ row) =>
      2 * sharedBy(phrase, row).length + Number(roleOf(row) === phrase.role);
    const places = phrases.flatMap((phrase) => rows.map((row) => ({ phrase, row, fit: fit(phrase, row) })));
    const left = new Set(phrases);
    for (const { phrase, row } of places.filter((it) => it.fit > 0).sort((a, b) => b.fit - a.fit)) {
      if (!row[column] && left.delete(phrase)) row[column] = phrase;
    }
    for (const phrase of left) rows.push(sides.map((_, at) => (at === column ? phrase : undefined)));
  });
  return rows.sort((a, b) => ROLES.indexOf(roleOf(a)) - ROLES.indexOf(roleOf(b)));
}

/** @param {Row} row */
function cells(row) {
  const linked = row.flatMap((phrase, at) => (phrase && sharedBy(phrase, row).length ? [at] : []));
  const isCrossed = (/** @type {number} */ gap) => linked.some((at) => at < gap) && linked.some((at) => at >= gap);
  return row.flatMap((phrase, at) => [
    at > 0 && html('td', { class: isCrossed(at) ? 'gap edge' : 'gap' }),
    html('td', { class: !phrase && isCrossed(at) ? 'edge' : '' }, phrase &&
      html('p', { class: `phrase ${phrase.role} ${linked.includes(at) ? 'shared' : ''}` },
        html('span', {}, phrase.text), html('code', {}, `HAS_${phrase.role.toUpperCase()}`))),
  ]);
}

/** Another requirement, with its phrases that name an entity of the finding. @param {Requirement} it @param {Phrase[]} own */
function neighbour({ id, text, phrases }, own) {
  const links = phrases.filter((phrase) => sharedBy(phrase, own).length);
  const chips = links.map((it) => html('span', { class: `phrase ${it.role}` }, it.text));
  return html('li', {}, html('p', {}, html('b', {}, id), html('span', { class: 'dotted' }), ...chips), html('p', { class: 'muted' }, text));
}

/** @param {Neighbourhood} neighbourhood */
export function graphSection(neighbourhood) {
  const sides = sidesOf(neighbourhood);
  const head = sides.flatMap(({ id }, at) => [at > 0 && html('td', { class: 'gap' }), html('th', { scope: 'col' }, id)]);
  const table = html('table', {},
    html('thead', {}, html('tr', {}, ...head)),
    html('tbody', {}, ...rowsOf(sides).map((row) => html('tr', {}, ...cells(row)))));
  table.style.minWidth = `${11 * sides.length}rem`;
  const own = sides.flatMap((it) => it.phrases);
  return [
    html('header', {},
      html('h3', {}, 'What links them'),
      html('ul', { class: 'legend', 'aria-label': 'Legend' },
        html('li', {}, html('span', { class: 'solid' }), 'name one entity'),
        html('li', {}, html('span', { class: 'dotted' }), 'another requirement names it too'))),
    html('div', { class: 'scroller' }, table),
    html('ul', { class: 'neighbours', 'aria-label': 'Nearby requirements' },
      ...neighbourhood.neighbours.map((it) => neighbour(it, own))),
  ];
}
