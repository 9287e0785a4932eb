// The selected finding in full.

/** @import { Finding, PastFinding } from './api.js' */
import { neighbourhood } from './api.js';
import { byId, errorText, fill, html } from './dom.js';
import { badge, decisionLine, findingCard, sideBySide } from './finding.js';
import { graphSection } from './graph.js';

const pane = byId('detail');
const graph = html('section', { class: 'graph' });
/** @type {Finding | undefined} */
let shown;

/** @param {PastFinding} past */
const lapsed = (past) =>
  html('section', { class: 'lapsed' },
    html('h3', {}, 'Decided on an earlier wording'),
    html('p', { class: 'muted' }, 'A text or its parent has changed since, so this decision has lapsed.'),
    decisionLine(past.decision),
    sideBySide(past));

/** @param {Finding} finding */
async function draw(finding) {
  graph.ariaBusy = 'true';
  const parts = await neighbourhood(finding).then(graphSection, (error) => [
    html('p', { class: 'muted' }, errorText('No graph', error)),
  ]);
  if (finding !== shown) return;
  fill(graph, ...parts);
  graph.ariaBusy = 'false';
  // In a narrow window, start at the shared entities.
  const scroller = graph.querySelector('.scroller');
  scroller?.scrollTo((scroller.scrollWidth - scroller.clientWidth) / 2, 0);
}

/** @param {Finding} finding */
export function showFinding(finding) {
  const name = html('code', { class: 'muted', title: 'Its number and fingerprint' },
    `${finding.id} · ${finding.fingerprint.slice(0, 8)}`);
  fill(pane,
    html('div', { class: 'status-line' },
      name, finding.decision ? decisionLine(finding.decision) : badge(finding.status)),
    findingCard(finding, 'h2'),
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
