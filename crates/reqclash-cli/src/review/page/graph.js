// The knowledge graph around a finding: what both requirements name lies between them, and the rest outside.

/** @import { Neighbourhood, Requirement } from './api.js' */
import { html, svg } from './dom.js';
import { shortId } from './pair.js';

/** @typedef {{ x: number, y: number }} Point */

const ROLES = ['actor', 'action', 'object', 'attribute', 'condition'];
const WIDTH = 960;
const ROW = 32;
/** Entities in one column. */
const MOST = 9;
/** Half the width of an entity. */
const PILL = 52;
/** The straight part of an edge, which bears its label. */
const LABEL = 82;
const RADIUS = 34;

/** As much as an entity has room for. @param {string} name */
const shortName = (name) => name.replace(/^(.{12}).{2,}$/su, '$1…');

/** The first role of each entity, in the order of the legend. @param {Requirement} requirement */
function rolesOf({ entities }) {
  const sorted = entities.toSorted((x, y) => ROLES.indexOf(x.role) - ROLES.indexOf(y.role));
  return new Map(sorted.map(({ name }) => [name, sorted.find((it) => it.name === name)?.role ?? '']));
}

/** @param {Point} from A requirement. @param {Point} to An entity. @param {string} role */
function edge(from, to, role) {
  const way = Math.sign(to.x - from.x);
  const [start, end] = [from.x + way * RADIUS, to.x - way * PILL];
  const bend = end - way * LABEL;
  const middle = (start + bend) / 2;
  return svg('g', { class: `edge ${role}` },
    svg('path', { d: `M${start} ${from.y}C${middle} ${from.y} ${middle} ${to.y} ${bend} ${to.y}H${end}` }),
    svg('path', { d: `M${end - way * 5} ${to.y - 3}L${end} ${to.y}L${end - way * 5} ${to.y + 3}` }),
    svg('text', { x: (bend + end) / 2 - way * 3, y: to.y - 7 }, `HAS_${role.toUpperCase()}`));
}

/** @param {Point} at @param {string} kind @param {string} name @param {string} title */
const pill = ({ x, y }, kind, name, title) =>
  svg('g', { class: kind },
    svg('title', {}, title),
    svg('rect', { x: x - PILL, y: y - 12, width: 2 * PILL, height: 24, rx: 12 }),
    svg('text', { x, y }, name));

/** @param {Point} at @param {Requirement} requirement */
const disc = ({ x, y }, { id, text }) =>
  svg('g', { class: 'requirement' },
    svg('title', {}, `${id}: ${text}`),
    svg('circle', { cx: x, cy: y, r: RADIUS }),
    svg('text', { x, y }, shortId(id, 7)));

/** A further requirement, tied to the nearest entities that it names too.
 * @param {Point} at @param {Requirement} requirement @param {Map<string, Point>} places */
function neighbour(at, { id, text, entities }, places) {
  const distance = (/** @type {Point} */ to) => Math.hypot(to.x - at.x, to.y - at.y);
  const ends = entities.flatMap(({ name }) => places.get(name) ?? []).sort((p, q) => distance(p) - distance(q));
  // A tie comes in from the side. From below, it would seem to end at the lowest entity of the column.
  const ties = [...new Set(ends)].slice(0, 2).map(({ x, y }) => {
    const beside = (/** @type {number} */ gap) => x + (at.x < x ? -1 : 1) * (PILL + gap);
    const d = `M${at.x} ${at.y - 12}C${at.x} ${at.y - 44} ${beside(36)} ${at.y - 6} ${beside(-4)} ${y + 8}`;
    return svg('path', { d });
  });
  return svg('g', { class: 'neighbour' }, ...ties, pill(at, 'further', shortId(id, 12), `${id}: ${text}`));
}

/** @param {Neighbourhood} neighbourhood */
function picture({ a, b, neighbours }) {
  const [left, right] = [rolesOf(a), rolesOf(b)];
  const shared = [...left.keys()].filter((name) => right.has(name));
  const own = (/** @type {Map<string, string>} */ roles) => [...roles.keys()].filter((it) => !shared.includes(it));
  const columns = [
    { x: PILL + 2, names: own(left) },
    { x: WIDTH / 2, names: shared },
    { x: WIDTH - PILL - 2, names: own(right) },
  ];
  const rows = Math.max(3, ...columns.map(({ names }) => Math.min(names.length, MOST + 1)));
  const middle = (rows * ROW) / 2 + 4;
  const sides = [
    { requirement: a, roles: left, at: { x: WIDTH / 4 + 27, y: middle } },
    { requirement: b, roles: right, at: { x: (3 * WIDTH) / 4 - 27, y: middle } },
  ];

  /** @type {Map<string, Point>} */
  const places = new Map();
  const entities = columns.flatMap(({ x, names }) =>
    names.slice(0, MOST + 1).map((name, row, drawn) => {
      const at = { x, y: middle + (row - (drawn.length - 1) / 2) * ROW };
      if (row === MOST && names.length > drawn.length) return svg('text', at, `${names.length - MOST} more`);
      places.set(name, at);
      const kind = `entity ${left.get(name) ?? right.get(name)} ${names === shared ? 'shared' : ''}`;
      return pill(at, kind, shortName(name), name);
    }));
  const edges = sides.flatMap(({ roles, at }) =>
    [...roles].map(([name, role]) => {
      const to = places.get(name);
      return to && edge(at, to, role);
    }));
  const floor = 2 * middle + (neighbours.length ? 44 : -14);
  const further = neighbours.map((it, index) =>
    neighbour({ x: (WIDTH * (index + 1)) / (neighbours.length + 1), y: floor }, it, places));

  const label = `${a.id} and ${b.id} share ${shared.join(', ') || 'no entity'}.`;
  return svg('svg', { viewBox: `0 0 ${WIDTH} ${floor + 14}`, role: 'img', 'aria-label': label },
    ...further, ...edges, ...entities, ...sides.map(({ at, requirement }) => disc(at, requirement)));
}

/** @param {Neighbourhood} neighbourhood */
export const drawing = (neighbourhood) => [
  html('header', {},
    html('h3', {}, 'What links them'),
    html('ul', { class: 'legend', 'aria-label': 'Roles' }, ...ROLES.map((it) => html('li', { class: it }, it)))),
  html('div', { class: 'canvas' }, picture(neighbourhood)),
  html('dl', { class: 'neighbours', 'aria-label': 'Nearby requirements' },
    ...neighbourhood.neighbours.flatMap(({ id, text }) => [html('dt', {}, id), html('dd', {}, text)])),
];
