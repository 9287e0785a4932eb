// Checks a draft sentence against the specification.

/** @import { Report, Side } from './api.js' */
import { ask } from './api.js';
import { byId, counted, fill, html, messageOf, typedById } from './dom.js';
import { badge, card, findingCard, idsOf } from './finding.js';
import { showView } from './navigation.js';
import { unjudged } from './other-pairs.js';

const form = typedById('ask', HTMLFormElement);
const sentence = typedById('sentence', HTMLTextAreaElement);
const replaces = typedById('replaces', HTMLInputElement);
const [outcome, clashes] = [byId('outcome'), byId('clashes')];

/** @param {Report} report */
function summary({ findings, not_judged, stopped, counts, notices }) {
  const found = findings.length ? counted(findings.length, 'finding') : 'No finding';
  const caveats = not_judged.length ? [`${counted(not_judged.length, 'pair')} could not be judged.`] : [];
  if (stopped) caveats.push('The budget ran out, so this is incomplete.');
  return [`${found} against ${counted(counts.requirements, 'requirement')}.`, ...caveats, ...notices].join(' ');
}

/** @param {Report} report */
function results({ findings, not_judged, nearest, would_resolve }) {
  const resolved = would_resolve && html('section', { class: 'finding' },
    html('h2', {}, `It would resolve ${counted(would_resolve.length, 'finding')}`),
    ...would_resolve.map((it) => html('p', {}, badge(it.verdict), ` ${idsOf(it)}`)));
  const near = html('section', { class: 'finding', id: 'nearest' },
    html('h2', {}, 'Nearest requirements'),
    html('p', { class: 'muted' }, nearest?.length
      ? 'reqclash misses many conflicts, so read these too.'
      : 'No requirement shares a word with the draft, so nothing was compared.'),
    ...(nearest ?? []).map((it) => html('div', { class: 'sides single' }, card(it, `similarity ${it.similarity.toFixed(2)}`))));
  return [...findings.map((it) => findingCard(it, 'h3')), ...not_judged.map(unjudged), resolved, near];
}

/** A result belongs to the text that was checked. */
function clear() {
  fill(outcome);
  fill(clashes);
}

/** A button that starts a draft from a requirement. @param {Side} side */
export function rewordButton({ id, source, text }) {
  const button = html('button', { class: 'link' }, 'Try a rewording');
  button.addEventListener('click', () => {
    [sentence.value, replaces.value] = [text, `${source}#${id}`];
    clear();
    showView('draft');
    sentence.focus();
  });
  return button;
}

export function setUpDraft() {
  form.addEventListener('input', clear);
  sentence.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    const [text, name] = [sentence.value, replaces.value];
    fill(outcome, 'Checking…');
    fill(clashes);
    const [words, parts] = await ask(text, name.trim() || null).then(
      (report) => /** @type {const} */ ([summary(report), results(report)]),
      (error) => /** @type {const} */ ([`Not checked: ${messageOf(error)}`, []]));
    if (text !== sentence.value || name !== replaces.value) return;
    fill(outcome, words);
    fill(clashes, ...parts);
  });
}
