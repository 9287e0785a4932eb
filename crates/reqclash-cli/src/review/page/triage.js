// Deciding. Nothing is shown as decided until the server has written it.

/** @import { Finding, Overview, State } from './api.js' */
/** @import { List } from './list.js' */
import * as api from './api.js';
import { failure, fill, html, part, typed } from './dom.js';
import { badge } from './pair.js';

export class Triage {
  #choices = part('choices');
  #form = part('reason');
  #why = typed('why', HTMLInputElement);
  /** The decision that waits for its reason. @type {{ finding: Finding, state: State } | undefined} */
  #pending;
  /** Writes go one at a time, in the order of the keys. */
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
    fill(part('saved'), `Deciding as ${reviewer}`);
    for (const button of this.#choices.querySelectorAll('button')) {
      if (button.value) button.addEventListener('click', () => this.#begin(/** @type {State} */ (button.value)));
    }
    part('withdraw').addEventListener('click', () => this.#withdraw());
    part('undo').addEventListener('click', () => this.#write('Undone', api.undo));
    part('cancel').addEventListener('click', () => this.#close());
    this.#form.addEventListener('submit', (event) => {
      event.preventDefault();
      this.#save();
    });
  }

  /** Offers what can be done with the selected finding. @param {Finding | undefined} finding */
  offer(finding) {
    if (finding !== this.#pending?.finding) this.cancel();
    for (const button of this.#choices.querySelectorAll('button')) {
      if (button.value) button.disabled = !finding;
    }
    typed('withdraw', HTMLButtonElement).disabled = !finding?.decision;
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
    fill(part('prompt'), badge(state), html('span', { class: 'unseen' }, `, ${finding.id}. Why?`));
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
      fill(part('error'));
      fill(part('saved'));
      const id = await change();
      await this.#onChange(id);
      fill(part('saved'), `${done}: ${id}, in ${this.#file}`);
      next?.();
    };
    this.#queue = this.#queue.then(attempt).catch((error) =>
      fill(part('error'), failure(`Not ${done.toLowerCase()}`, error)));
    return this.#queue;
  }
}
