// Checks a draft sentence against the specification.

/** @import { Report } from './api.js' */
import { ask } from './api.js';
import { byId, counted, errorText, fill, typedById } from './dom.js';
import { unjudged } from './other-pairs.js';
import { findingCard } from './finding.js';

/** @param {Report} report */
function summary({ findings, not_judged, stopped, counts, notices }) {
  const found = findings.length ? counted(findings.length, 'finding') : 'No finding';
  const caveats = not_judged.length ? [`${counted(not_judged.length, 'pair')} could not be judged.`] : [];
  if (stopped) caveats.push('The budget ran out, so this is incomplete.');
  return [`${found} against ${counted(counts.requirements, 'requirement')}.`, ...caveats, ...notices].join(' ');
}

export function setUpDraft() {
  const form = typedById('ask', HTMLFormElement);
  const sentence = typedById('sentence', HTMLTextAreaElement);
  const [outcome, clashes] = [byId('outcome'), byId('clashes')];

  sentence.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    if (sentence.readOnly) return;
    sentence.readOnly = true;
    fill(outcome, 'Checking…');
    fill(clashes);
    try {
      const report = await ask(sentence.value);
      fill(outcome, summary(report));
      fill(clashes, ...report.findings.map((it) => findingCard(it, 'h3')), ...report.not_judged.map(unjudged));
    } catch (error) {
      fill(outcome, errorText('Not checked', error));
    }
    sentence.readOnly = false;
  });
}
