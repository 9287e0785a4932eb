// The controls that decide on a finding. Nothing is shown as decided until the server has written it.

/** @import { Finding, Overview, State } from './api.js' */
/** @import { List } from './list.js' */
import * as api from './api.js';
import { byId, errorText, fill, html, typedById } from './dom.js';
import { badge } from './finding.js';

export class Triage {
  #choices = byId('choices');
  #form = byId('reason');
  #why = typedById('why', HTMLInputElement);
  /** The decision whose reason is being typed. @type {{ finding: Finding, state: State } | undefined} */
  #pending;
  /** Writes go one at a time, in the order of the key presses. */
  #queue = Promise.resolve();
  #list;
  #file;
  #onChange;

  /**
   * @param {Overview} overview
   * @param {List} list
   * @param {(id: string) => Promise<void>} onChange Shows a finding as the file now has it.
   */
  constructor({ reviewer, file }, list, onChange) {
    this.#list = list;
    this.#file = file;
    this.#onChange = onChange;
    fill(byId('saved'), `Deciding as ${reviewer}`);
    for (const button of this.#choices.querySelectorAll('button')) {
      if (button.value) button.addEventListener('click', () => this.#begin(/** @type {State} */ (button.value)));
    }
    byId('withdraw').addEventListener('click', () => this.#withdraw());
    byId('undo').addEventListener('click', () => this.#write('Undone', api.undo));
    byId('cancel').addEventListener('click', () => this.#close());
    this.#form.addEventListener('submit', (event) => {
      event.preventDefault();
      this.#save();
    });
  }

  /** Enables the buttons that apply to the selected finding. @param {Finding | undefined} finding */
  enableFor(finding) {
    if (finding !== this.#pending?.finding) this.cancel();
    for (const button of this.#choices.querySelectorAll('button')) {
      if (button.value) button.disabled = !finding;
    }
    typedById('withdraw', HTMLButtonElement).disabled = !finding?.decision;
  }

  cancel() {
    this.#pending = undefined;
    this.#form.hidden = true;
    this.#choices.hidden = false;
  }

  #close() {
    this.cancel();
    this.#list.focus();
  }

  /** @param {State} state */
  #begin(state) {
    const finding = this.#list.selected;
    if (!finding) return;
    this.#pending = { finding, state };
    fill(byId('prompt'), badge(state), html('span', { class: 'visually-hidden' }, `, ${finding.id}. Why?`));
    this.#choices.hidden = true;
    this.#form.hidden = false;
    this.#why.value = finding.decision?.why ?? '';
    this.#why.focus();
    this.#why.select();
  }

  /** After a failure the form stays open, so the reason is not lost. */
  async #save() {
    const pending = this.#pending;
    if (!pending || this.#why.readOnly) return;
    const why = this.#why.value;
    this.#why.readOnly = true;
    await this.#write('Saved', () => api.decide(pending.finding, pending.state, why), () => {
      this.#close();
      this.#list.advance();
    });
    this.#why.readOnly = false;
  }

  #withdraw() {
    const finding = this.#list.selected;
    this.#list.focus();
    if (finding) this.#write('Withdrawn', () => api.decide(finding, null, ''));
  }

  /** @param {string} done @param {() => Promise<string>} change @param {() => void} [next] */
  #write(done, change, next) {
    const attempt = async () => {
      fill(byId('error'));
      fill(byId('saved'));
      const id = await change();
      await this.#onChange(id);
      fill(byId('saved'), `${done}: ${id}, in ${this.#file}`);
      next?.();
    };
    this.#queue = this.#queue.then(attempt).catch((error) =>
      fill(byId('error'), errorText(`Not ${done.toLowerCase()}`, error)));
    return this.#queue;
  }
}
