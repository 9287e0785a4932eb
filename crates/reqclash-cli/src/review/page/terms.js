// The view of the specification's terms: names that may mean one thing, and quantities that are stated more than once.

/** @import { Name, RepeatedQuantity, StatedValue } from './api.js' */
import * as api from './api.js';
import { byId, fill, html, messageOf, number } from './dom.js';
import { marked } from './finding.js';

const status = byId('terms-status');
let isCurrent = false;
/** Loads the report of a new check. @type {() => Promise<void>} */
let update;

/** @param {Name} common @param {Name} name */
function acceptButton(common, name) {
  const button = html('button', {}, `Same as “${common.name}”`);
  button.addEventListener('click', async () => {
    const panel = byId('terms-lists');
    panel.inert = true;
    fill(status, 'Checking again…');
    try {
      const file = await api.addSynonyms([common.name, name.name]);
      await update();
      fill(status, `“${name.name}” now means “${common.name}”. Saved in ${file}.`);
    } catch (error) {
      fill(status, `Not saved: ${messageOf(error)}`);
    }
    panel.inert = false;
  });
  return button;
}

/** @param {string} label @param {import('./api.js').Side} side @param {Element | false} action */
const row = (label, side, action) =>
  html('tr', {},
    html('th', { scope: 'row' }, label),
    html('td', {}, html('b', {}, side.id), ' ', ...marked(side)),
    html('td', {}, action));

/** @param {Name[]} group */
const names = (group) =>
  html('table', { class: 'terms' },
    ...group.map((it, at) => row(`${it.name} (${number(it.count)})`, it.example, at > 0 && acceptButton(group[0], it))));

/** @param {StatedValue} value */
function range({ min, max }) {
  if (min === null) return `up to ${max}`;
  if (max === null) return `from ${min}`;
  return min === max ? `= ${min}` : `${min} to ${max}`;
}

/** @param {RepeatedQuantity} quantity */
const quantity = ({ name, dimension, unit, values }) =>
  html('table', { class: 'terms mismatch' },
    html('caption', {}, `${name} · ${dimension}`),
    ...values.map((it) => row(`${range(it)} ${unit}`, it.requirement, false)));

/** @param {string} title @param {string} meaning @param {Element[]} tables */
const section = (title, meaning, tables) =>
  html('section', {},
    html('h2', {}, `${title} `, html('span', { class: 'badge' }, number(tables.length))),
    html('p', { class: 'muted' }, meaning),
    ...tables);

/** Loads the terms only while their tab is open, since that runs a model. */
async function load() {
  if (isCurrent || byId('terms').hidden) return;
  isCurrent = true;
  const lists = byId('terms-lists');
  fill(lists, html('p', { class: 'muted' }, 'Loading…'));
  try {
    const terms = await api.terms();
    fill(lists,
      section('One thing?', 'Accepting a name writes it to the glossary, and checks again.', terms.names.map(names)),
      section('Stated more than once', 'The values of each quantity, in one unit.', terms.quantities.map(quantity)));
  } catch (error) {
    isCurrent = false;
    fill(lists, `Not loaded: ${messageOf(error)}`);
  }
}

export function outdateTerms() {
  isCurrent = false;
  load();
}

/** @param {() => Promise<void>} onAccepted */
export function setUpTerms(onAccepted) {
  update = onAccepted;
  byId('tab-terms').addEventListener('click', load);
}
