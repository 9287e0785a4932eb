// The dialog that records a conflict which the check has missed.

import * as api from './api.js';
import { byId, fill, html, messageOf, typedById } from './dom.js';
import { sideBySide } from './finding.js';

/** The texts are looked up once no key has been pressed for this long. */
const PAUSE_MILLISECONDS = 250;

/** @param {(id: string | null) => Promise<void>} onAdded */
export function setUpAdding(onAdded) {
  const dialog = typedById('add', HTMLDialogElement);
  const form = typedById('add-form', HTMLFormElement);
  const [names, why] = [typedById('add-ids', HTMLInputElement), typedById('add-why', HTMLInputElement)];
  const ids = () => names.value.split(',').map((it) => it.trim()).filter(Boolean);
  const preview = byId('add-preview');

  byId('show-add').addEventListener('click', () => dialog.showModal());
  byId('add-cancel').addEventListener('click', () => dialog.close());
  names.addEventListener('input', async () => {
    const typed = names.value;
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MILLISECONDS));
    if (typed !== names.value) return;
    const texts = ids().length > 1 &&
      (await api.preview(ids()).then(sideBySide, (error) => html('p', { class: 'muted' }, messageOf(error))));
    if (typed === names.value && !preview.querySelector('[aria-busy], .failure')) fill(preview, texts);
  });
  names.addEventListener('input', () => fill(preview));
  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    if (preview.querySelector('[aria-busy]')) return;
    fill(preview, html('p', { class: 'muted', 'aria-busy': true }, 'Saving…'));
    try {
      const id = await api.add(ids(), why.value);
      form.reset();
      fill(preview);
      await onAdded(id);
      dialog.close();
      byId('list').focus();
    } catch (error) {
      fill(preview, html('p', { class: 'banner failure', role: 'alert' }, `Not saved: ${messageOf(error)}`));
    }
  });
}
