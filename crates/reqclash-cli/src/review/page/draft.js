// Tries one sentence against the specification.

/** @import { Report } from './api.js' */
import { ask } from './api.js';
import { counted, failure, fill, part, typed } from './dom.js';
import { unjudged } from './history.js';
import { diagnosis } from './pair.js';

/** @param {Report} report */
function summary({ findings, not_judged, stopped, counts, notices }) {
  const found = findings.length ? counted(findings.length, 'finding') : 'No finding';
  const gap = not_judged.length ? [`${counted(not_judged.length, 'pair')} could not be judged.`] : [];
  if (stopped) gap.push('The budget ran out, so this is incomplete.');
  return [`${found} against ${counted(counts.requirements, 'requirement')}.`, ...gap, ...notices].join(' ');
}

export function setUpDraft() {
  const form = typed('ask', HTMLFormElement);
  const sentence = typed('sentence', HTMLTextAreaElement);
  const [outcome, clashes] = [part('outcome'), part('clashes')];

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
      fill(clashes, ...report.findings.map((it) => diagnosis(it, 'h3')), ...report.not_judged.map(unjudged));
    } catch (error) {
      fill(outcome, failure('Not checked', error));
    }
    sentence.readOnly = false;
  });
}
