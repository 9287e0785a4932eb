// What the check cost, by stage and against judging every pair.

/** @import { Cost, Report } from './api.js' */
import { byId, fill, html, number } from './dom.js';

/** @type {Record<string, string>} */
const STAGES = {
  read: 'Reading files',
  frame: 'Framing sentences',
  fetch: 'Finding models',
  load: 'Loading models',
  embed: 'Embedding',
  store: 'Stores',
  retrieve: 'Retrieving pairs',
  judge: 'Alignment and rules',
  entail: 'Entailment model',
  slm: 'Language model',
};

/** @param {number} value */
const figure = (value) => value.toLocaleString('en', { maximumSignificantDigits: 2 });

/** @param {number | null} value @param {string} unit */
function amount(value, unit) {
  if (value === null) return 'unknown';
  const prefixes = /** @type {const} */ ([[1e3, 'k'], [1, ''], [1e-3, 'm']]);
  const [size, prefix] = prefixes.find(([size]) => value >= size) ?? [1e-6, 'µ'];
  return `${figure(value / size)} ${prefix}${unit}`;
}

/** @param {number} seconds */
function duration(seconds) {
  const units = /** @type {const} */ ([[86400, 'days'], [3600, 'h'], [60, 'min'], [1, 's']]);
  const [size, unit] = units.find(([size]) => seconds >= 2 * size) ?? [0.001, 'ms'];
  return `${figure(seconds / size)} ${unit}`;
}

/** Bars show energy, or time if some energy is unknown. @param {string} title @param {[string, Cost][]} rows */
function table(title, rows) {
  const hasEnergy = rows.every(([, cost]) => cost.wh !== null);
  const size = (/** @type {Cost} */ cost) => (hasEnergy ? cost.wh ?? 0 : cost.seconds);
  const largest = Math.max(...rows.map(([, cost]) => size(cost)));
  const heads = ['', '', 'Time', 'Energy', 'CO₂e', 'Method'];
  const body = rows.map(([name, cost]) => {
    const bar = html('div', { class: 'bar' });
    bar.style.width = `${(100 * size(cost)) / (largest || 1)}%`;
    const cells = [bar, duration(cost.seconds), amount(cost.wh, 'Wh'), amount(cost.g_co2e, 'g'), cost.method];
    return html('tr', {}, html('th', { scope: 'row' }, name), ...cells.map((it) => html('td', {}, it)));
  });
  const head = html('tr', {}, ...heads.map((it) => html(it ? 'th' : 'td', {}, it)));
  return html('section', {},
    html('h2', {}, title),
    html('div', { class: 'scroller' }, html('table', {}, html('thead', {}, head), html('tbody', {}, ...body))));
}

/** @param {Report} report */
export function showFootprint({ footprint, counts, findings }) {
  const totals = Object.entries({
    'possible pairs': counts.possible_pairs,
    examined: counts.candidates,
    'judged by a model': counts.model_judged,
    findings: findings.length,
  });
  /** @type {[string, Cost][]} */
  const whole = [['This check', footprint]];
  if (footprint.every_pair) whole.push(['A model on every pair', footprint.every_pair]);
  const caveat = footprint.every_pair
    ? 'The second row is worked out from the measured speed of the entailment model on this machine. ' +
      'This check paid nothing for answers that were in the cache.'
    : 'There is no estimate for every pair, since the entailment model has not been timed.';
  fill(byId('footprint'),
    html('ol', { class: 'totals' }, ...totals.map(([name, count]) =>
      html('li', {}, html('b', {}, number(count)), ` ${name}`))),
    table('Against judging every pair', whole),
    html('p', { class: 'muted' }, caveat),
    table('By stage', footprint.stages.map((it) => [STAGES[it.name] ?? it.name, it])),
    html('p', { class: 'muted' }, footprint.assumptions.join(' ')));
}
