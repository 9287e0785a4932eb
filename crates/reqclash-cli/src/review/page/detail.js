// The selected finding in full.

/** @import { Finding, PastFinding } from './api.js' */
import { neighbourhood } from './api.js';
import { byId, fill, html, messageOf } from './dom.js';
import { rewordButton } from './draft.js';
import { badge, decisionLine, edits, findingCard } from './finding.js';
import { graphSection } from './graph.js';

const pane = byId('detail');
const graph = html('section', { class: 'graph' });
/** @type {Finding | undefined} */
let shown;

/** @param {PastFinding} past @param {Finding} finding */
function lapsed(past, { status, kind }) {
  const advice = kind === 'manual' && status === 'reopened' && ' Confirm it again or, if it is mended, withdraw it.';
  const heading = status === 'gone'
    ? [html('h3', {}, 'Resolved by this edit')]
    : [html('h3', {}, 'Decided on an earlier wording'),
      html('p', { class: 'muted' }, 'A text or its parent has changed since, so this decision has lapsed.', advice)];
  return html('section', { class: 'lapsed' }, ...heading, decisionLine(past.decision), ...edits(past));
}

/** @param {Finding} finding */
async function draw(finding) {
  graph.ariaBusy = 'true';
  const parts = await neighbourhood(finding).then(graphSection, (error) => [
    html('p', { class: 'muted' }, `No graph: ${messageOf(error)}`),
  ]);
  if (finding !== shown) return;
  fill(graph, ...parts);
  graph.ariaBusy = 'false';
}

/** @param {Finding} finding */
export function showFinding(finding) {
  const name = html('code', { class: 'muted', title: 'Its number and fingerprint' },
    `${finding.id} · ${finding.fingerprint.slice(0, 8)}`);
  const isGone = finding.status === 'gone';
  fill(pane,
    html('div', { class: 'status-line' },
      name, finding.decision ? decisionLine(finding.decision) : badge(finding.status),
      isGone && 'The check no longer reports this finding. These were its texts.'),
    findingCard(finding, 'h2', isGone ? undefined : rewordButton),
    ...finding.lapsed.map((past) => lapsed(past, finding)),
    !isGone && graph);
  if (finding === shown) return;
  if (finding.id !== shown?.id) pane.scrollTop = 0;
  shown = finding;
  if (!isGone) draw(finding);
}

/** @param {string} words */
export function showNothing(words) {
  shown = undefined;
  fill(pane, html('p', { class: 'empty' }, words));
}
