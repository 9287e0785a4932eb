// The knowledge graph around a finding: shared entities lie between the requirements, and the others outside.

/** @import { Neighbourhood, Requirement } from './api.js' */
import { sidesOf } from './api.js';
import { html, svg } from './dom.js';
import { shortId } from './finding.js';

/** @typedef {{ x: number, y: number }} Point */

const ROLES = ['actor', 'action', 'object', 'attribute', 'condition'];
const WIDTH = 960;
const ROW_HEIGHT = 32;
/** A column shows at most this many entities, and counts the rest. */
const MAX_ENTITIES = 9;
const HALF_BOX = 52;
/** The straight part of an edge, which carries its label. */
const LABEL_WIDTH = 82;
const RADIUS = 34;
/** The rows that the circle of a requirement takes. */
const ROWS_PER_SIDE = 3;

/** Shortens a name to what fits in an entity's box. @param {string} name */
const shortName = (name) => name.replace(/^(.{12}).{2,}$/su, '$1…');

/** The first role of each entity, in the order of the legend. @param {Requirement} requirement */
function rolesOf({ entities }) {
  const sorted = entities.toSorted((x, y) => ROLES.indexOf(x.role) - ROLES.indexOf(y.role));
  return new Map(sorted.map(({ name }) => [name, sorted.find((it) => it.name === name)?.role ?? '']));
}

/** @param {Point} from A requirement. @param {Point} to An entity. @param {string} role */
function edge(from, to, role) {
  const sign = Math.sign(to.x - from.x);
  const [start, end] = [from.x + sign * RADIUS, to.x - sign * HALF_BOX];
  const bend = end - sign * LABEL_WIDTH;
  const middle = (start + bend) / 2;
  return svg('g', { class: `edge ${role}` },
    svg('path', { d: `M${start} ${from.y}C${middle} ${from.y} ${middle} ${to.y} ${bend} ${to.y}H${end}` }),
    svg('path', { d: `M${end - sign * 5} ${to.y - 3}L${end} ${to.y}L${end - sign * 5} ${to.y + 3}` }),
    svg('text', { x: (bend + end) / 2 - sign * 3, y: to.y - 7 }, `HAS_${role.toUpperCase()}`));
}

/** @param {Point} at @param {string} kind @param {string} name @param {string} title */
const box = ({ x, y }, kind, name, title) =>
  svg('g', { class: kind },
    svg('title', {}, title),
    svg('rect', { x: x - HALF_BOX, y: y - 12, width: 2 * HALF_BOX, height: 24, rx: 12 }),
    svg('text', { x, y }, name));

/** @param {Point} at @param {Requirement} requirement */
const circleOf = ({ x, y }, { id, text }) =>
  svg('g', { class: 'requirement' },
    svg('title', {}, `${id}: ${text}`),
    svg('circle', { cx: x, cy: y, r: RADIUS }),
    svg('text', { x, y }, shortId(id, 7)));

/** Another requirement, linked to the nearest of the entities that it also names.
 * @param {Point} at @param {Requirement} requirement @param {Map<string, Point>} places */
function neighbour(at, { id, text, entities }, places) {
  const distance = (/** @type {Point} */ to) => Math.hypot(to.x - at.x, to.y - at.y);
  const ends = entities.flatMap(({ name }) => places.get(name) ?? []).sort((p, q) => distance(p) - distance(q));
  // A link enters from the side. From below, it would seem to end at the lowest entity of the column.
  const links = [...new Set(ends)].slice(0, 2).map(({ x, y }) => {
    const beside = (/** @type {number} */ gap) => x + (at.x < x ? -1 : 1) * (HALF_BOX + gap);
    const d = `M${at.x} ${at.y - 12}C${at.x} ${at.y - 44} ${beside(36)} ${at.y - 6} ${beside(-4)} ${y + 8}`;
    return svg('path', { d });
  });
  return svg('g', { class: 'neighbour' }, ...links, box(at, 'other', shortId(id, 12), `${id}: ${text}`));
}

/** @param {Neighbourhood} neighbourhood */
function picture(neighbourhood) {
  const { neighbours } = neighbourhood;
  // The requirements alternate between the left and the right of the shared entities.
  const sides = sidesOf(neighbourhood).map((requirement, index) =>
    ({ requirement, roles: rolesOf(requirement), isLeft: index % 2 === 0 }));
  const [left, right] = [sides.filter((it) => it.isLeft), sides.filter((it) => !it.isLeft)];
  const namesOf = (/** @type {typeof sides} */ some) => [...new Set(some.flatMap((it) => [...it.roles.keys()]))];
  const shared = namesOf(sides).filter((name) => sides.filter((it) => it.roles.has(name)).length > 1);
  const own = (/** @type {typeof sides} */ some) => namesOf(some).filter((it) => !shared.includes(it));
  const columns = [
    { x: HALF_BOX + 2, names: own(left) },
    { x: WIDTH / 2, names: shared },
    { x: WIDTH - HALF_BOX - 2, names: own(right) },
  ];
  const entityRows = columns.map(({ names }) => Math.min(names.length, MAX_ENTITIES + 1));
  const middle = (Math.max(ROWS_PER_SIDE * left.length, ...entityRows) * ROW_HEIGHT) / 2 + 4;
  /** @param {typeof sides} some @param {number} x */
  const stacked = (some, x) =>
    some.map((side, row) =>
      ({ ...side, at: { x, y: middle + (row - (some.length - 1) / 2) * ROWS_PER_SIDE * ROW_HEIGHT } }));
  const placed = [...stacked(left, WIDTH / 4 + 27), ...stacked(right, (3 * WIDTH) / 4 - 27)];

  /** @type {Map<string, Point>} */
  const places = new Map();
  const entities = columns.flatMap(({ x, names }) =>
    names.slice(0, MAX_ENTITIES + 1).map((name, row, drawn) => {
      const at = { x, y: middle + (row - (drawn.length - 1) / 2) * ROW_HEIGHT };
      const isOverflow = row === MAX_ENTITIES && names.length > drawn.length;
      if (isOverflow) return svg('text', at, `${names.length - MAX_ENTITIES} more`);
      places.set(name, at);
      const role = sides.find((it) => it.roles.has(name))?.roles.get(name);
      const kind = `entity ${role} ${names === shared ? 'shared' : ''}`;
      return box(at, kind, shortName(name), name);
    }));
  const edges = placed.flatMap(({ roles, at }) =>
    [...roles].map(([name, role]) => {
      const to = places.get(name);
      return to && edge(at, to, role);
    }));
  const bottom = 2 * middle + (neighbours.length ? 44 : -14);
  const others = neighbours.map((it, index) =>
    neighbour({ x: (WIDTH * (index + 1)) / (neighbours.length + 1), y: bottom }, it, places));

  const ids = new Intl.ListFormat('en-GB').format(sides.map((it) => it.requirement.id));
  const label = `${ids} share ${shared.join(', ') || 'no entity'}.`;
  return svg('svg', { viewBox: `0 0 ${WIDTH} ${bottom + 14}`, role: 'img', 'aria-label': label },
    ...others, ...edges, ...entities, ...placed.map(({ at, requirement }) => circleOf(at, requirement)));
}

/** @param {Neighbourhood} neighbourhood */
export const graphSection = (neighbourhood) => [
  html('header', {},
    html('h3', {}, 'What links them'),
    html('ul', { class: 'legend', 'aria-label': 'Roles' }, ...ROLES.map((it) => html('li', { class: it }, it)))),
  html('div', { class: 'scroller' }, picture(neighbourhood)),
  html('dl', { class: 'neighbours', 'aria-label': 'Nearby requirements' },
    ...neighbourhood.neighbours.flatMap(({ id, text }) => [html('dt', {}, id), html('dd', {}, text)])),
];
