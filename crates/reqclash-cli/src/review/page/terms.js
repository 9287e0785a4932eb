// The view of the specification's terms: names that may mean one thing, and quantities that are stated more than once.

/** @import { Name, RepeatedQuantity, StatedValue } from './api.js' */
import * as api from './api.js';
import { byId, errorText, fill, html, number } from './dom.js';
import { marked } from './finding.js';

const status = byId('terms-status');

/** @param {Name} common @param {Name} name */
function acceptButton(common, name) {
  const button = html('button', {}, `Same as “${common.name}”`);
  button.addEventListener('click', async () => {
    const panel = byId('terms-lists');
    panel.inert = true;
    fill(status, 'Checking again…');
    try {
      const file = await api.addSynonyms([common.name, name.name]);
      // The findings may have changed, so the whole page is loaded again.
      sessionStorage.setItem('accepted', `“${name.name}” now means “${common.name}”. Saved in ${file}.`);
      location.reload();
    } catch (error) {
      fill(status, errorText('Not saved', error));
      panel.inert = false;
    }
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

/** Loads the terms when their tab is first opened, since that runs a model. */
export function setUpTerms() {
  const accepted = sessionStorage.getItem('accepted');
  sessionStorage.removeItem('accepted');
  const tab = byId('tab-terms');
  tab.addEventListener('click', async () => {
    fill(status, 'Loading…');
    try {
      const terms = await api.terms();
      fill(byId('terms-lists'),
        section('One thing?', 'Accepting a name writes it to the glossary, and checks again.', terms.names.map(names)),
        section('Stated more than once', 'The values of each quantity, in one unit.', terms.quantities.map(quantity)));
      fill(status, accepted);
    } catch (error) {
      fill(status, errorText('Not loaded', error));
    }
  }, { once: true });
  if (accepted) tab.click();
}
