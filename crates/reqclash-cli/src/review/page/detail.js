// The selected finding in full.

/** @import { Finding, PastFinding } from './api.js' */
import { neighbourhood } from './api.js';
import { failure, fill, html, part } from './dom.js';
import { drawing } from './graph.js';
import { badge, decided, diagnosis, sideBySide } from './pair.js';

const pane = part('detail');
const graph = html('section', { class: 'graph' });
/** @type {Finding | undefined} */
let shown;

/** @param {PastFinding} past */
const lapsed = (past) =>
  html('section', { class: 'lapsed' },
    html('h3', {}, 'Decided on an earlier wording'),
    html('p', { class: 'muted' }, 'A text or its parent has changed since, so this decision has lapsed.'),
    decided(past.decision),
    sideBySide(past));

/** @param {Finding} finding */
async function draw(finding) {
  graph.ariaBusy = 'true';
  const parts = await neighbourhood(finding).then(drawing, (error) => [
    html('p', { class: 'muted' }, failure('No graph', error)),
  ]);
  if (finding !== shown) return;
  fill(graph, ...parts);
  graph.ariaBusy = 'false';
  // In a narrow window, start at the shared entities.
  const canvas = graph.querySelector('.canvas');
  canvas?.scrollTo((canvas.scrollWidth - canvas.clientWidth) / 2, 0);
}

/** @param {Finding} finding */
export function showFinding(finding) {
  const name = html('code', { class: 'muted', title: 'Its number and fingerprint' },
    `${finding.id} · ${finding.fingerprint.slice(0, 8)}`);
  fill(pane,
    html('div', { class: 'standing' }, name, finding.decision ? decided(finding.decision) : badge(finding.status)),
    diagnosis(finding, 'h2'),
    ...finding.lapsed.map(lapsed),
    graph);
  if (finding === shown) return;
  shown = finding;
  pane.scrollTop = 0;
  draw(finding);
}

/** @param {string} words */
export function showNothing(words) {
  shown = undefined;
  fill(pane, html('p', { class: 'empty' }, words));
}
