// The controls that decide on a finding. The page moves on at once, so no key has to wait for a write. Nothing is shown
// as decided until the server has written it, and a reason is kept until then.

/** @import { Decision, Finding, State } from './api.js' */
/** @import { List } from './list.js' */
/** @import { Review } from './review.js' */
import * as api from './api.js';
import { byId, fill, html, messageOf, typedById } from './dom.js';
import { badge } from './finding.js';
import { ownState } from './storage.js';

/**
 * @typedef {{ state: State, why: string, failure?: string }} Unsaved
 * @typedef {{ id: string, hasFailed?: boolean }} Change
 */

export class Triage {
  #form = byId('reason');
  #why = typedById('why', HTMLInputElement);
  /** The decisions that are being typed, or could not be written, by finding. @type {Map<string, Unsaved>} */
  #unsaved = new Map();
  /** The finding of each write that has not ended. @type {string[]} */
  #saving = [];
  /** The decision that each finding showed when the reviewer began to change it. @type {Map<string, Decision | null>} */
  #seen = new Map();
  /** This window's changes, so that an undo can select its finding at once. */
  #history = ownState('history', /** @type {Change[]} */ ([]));
  /** Writes go one at a time, in the order of the key presses. */
  #queue = Promise.resolve();
  /** Counts keys and clicks. A failed write takes the reviewer back only if there has been none since. */
  #inputs = 0;
  /** A failure that belongs to no reason. */
  #failure = '';
  #list;
  #review;
  #show;
  reviewer = '';
  file = '';

  /** @param {Review} review @param {List} list @param {(id: string) => void} show Selects a finding, even a hidden one. */
  constructor(review, list, show) {
    this.#review = review;
    this.#list = list;
    this.#show = show;
    for (const button of byId('choices').querySelectorAll('button')) {
      if (button.value) button.addEventListener('click', () => this.#begin(/** @type {State} */ (button.value)));
    }
    byId('withdraw').addEventListener('click', () => this.#withdraw());
    byId('undo').addEventListener('click', () => this.#undo());
    byId('cancel').addEventListener('click', () => this.#cancel());
    this.#why.addEventListener('input', () => Object.assign(this.#current ?? {}, { why: this.#why.value }));
    this.#form.addEventListener('submit', (event) => {
      event.preventDefault();
      this.#save();
    });
    byId('list').addEventListener('keydown', ({ key }) => key === 'Enter' && this.#save());
    for (const type of ['keydown', 'mousedown']) addEventListener(type, () => this.#inputs++, { capture: true });
    addEventListener('beforeunload', (event) => {
      if (this.#saving.length || [...this.#unsaved.values()].some((it) => it.why)) event.preventDefault();
    });
  }

  /** What a row says in place of its status. @param {string} id */
  standingOf(id) {
    if (this.#saving.includes(id)) return 'saving';
    return this.#unsaved.has(id) ? 'unsaved' : undefined;
  }

  /** Moves each reason to the finding that a new check has made of its own. @param {Map<string, Finding | undefined>} next */
  carryOver(next) {
    for (const [id, unsaved] of [...this.#unsaved]) {
      const finding = next.get(id);
      if (!finding || finding.id === id) continue;
      this.#unsaved.delete(id);
      this.#unsaved.set(finding.id, { ...unsaved, failure: 'a text has been edited; read it again before you save' });
      this.#seen.set(finding.id, finding.decision);
    }
  }

  /** Drops the failures whose cause has been mended. The reasons stay. @param {string} cause */
  forget(cause) {
    for (const unsaved of this.#unsaved.values()) if (unsaved.failure === cause) delete unsaved.failure;
    this.#failure = '';
    this.render();
  }

  /** Lets a change that was made elsewhere on the page be undone. @param {string} id */
  remember(id) {
    this.#history.push({ id });
  }

  /** Shows the controls for the selected finding, and every failure. */
  render() {
    const [finding, unsaved] = [this.#list.selected, this.#current];
    const isLive = finding && finding.status !== 'gone';
    for (const button of byId('choices').querySelectorAll('button')) {
      if (button.value) button.disabled = !isLive;
    }
    typedById('withdraw', HTMLButtonElement).disabled =
      !isLive || !(finding.decision || finding.kind === 'manual' || this.#saving.includes(finding.id));
    this.#form.hidden = !unsaved;
    if (unsaved) {
      fill(byId('prompt'), badge(unsaved.state), html('span', { class: 'visually-hidden' }, `, ${finding?.id}. Why?`));
      if (this.#why.value !== unsaved.why) this.#why.value = unsaved.why;
    }
    const failures = [...this.#unsaved].filter(([, it]) => it.failure).map(([id, { failure }]) => {
      const button = html('button', { class: 'link' }, 'Show it');
      button.addEventListener('click', () => this.#show(id));
      return html('p', {}, `Not saved: ${id}: ${failure}. Your reason is kept. `, id !== finding?.id && button);
    });
    fill(byId('error'), ...failures, this.#failure && html('p', {}, this.#failure));
    this.#list.render();
  }

  get #current() {
    return this.#unsaved.get(this.#list.selected?.id ?? '');
  }

  /** @param {Finding} finding */
  #look({ id, decision }) {
    if (!this.standingOf(id)) this.#seen.set(id, decision);
  }

  /** @param {State} state */
  #begin(state) {
    const finding = this.#list.selected;
    if (!finding) return;
    this.#look(finding);
    // A reason belongs to one decision of one person.
    const own = finding.decision?.by === this.reviewer && finding.decision.state === state ? finding.decision.why : '';
    this.#unsaved.set(finding.id, { ...this.#current, state, why: this.#current?.why ?? own });
    this.render();
    this.#why.focus();
    this.#why.select();
  }

  #cancel() {
    this.#unsaved.delete(this.#list.selected?.id ?? '');
    this.#failure = '';
    this.render();
    this.#list.focus();
  }

  #save() {
    const [finding, unsaved] = [this.#list.selected, this.#current];
    if (!finding || !unsaved) return;
    this.#write(finding, unsaved);
    this.#list.advance((it) => !it.decision && it.status !== 'gone' && !this.#saving.includes(it.id));
  }

  #withdraw() {
    const finding = this.#list.selected;
    if (!finding) return;
    this.#look(finding);
    this.#write(finding, undefined);
  }

  /** @param {Finding} finding @param {Unsaved | undefined} decision None withdraws the stored one. */
  #write(finding, decision) {
    const [{ id }, inputs] = [finding, this.#inputs];
    /** @type {Change} */
    const change = { id };
    this.#history.push(change);
    this.#unsaved.delete(id);
    const send = () => api.decide(id, decision?.state ?? null, decision?.why ?? '', this.#seen.get(id) ?? null);
    this.#enqueue(id, decision ? 'Saved' : 'Withdrawn', send, (failure) => {
      change.hasFailed = true;
      if (this.#history.includes(change)) this.#history.splice(this.#history.indexOf(change), 1);
      if (!decision) return void (this.#failure = `Not withdrawn: ${id}: ${failure}.`);
      if (!this.#unsaved.has(id)) this.#unsaved.set(id, { ...decision, failure });
      if (inputs !== this.#inputs) return;
      this.#show(id);
      this.#why.focus();
    });
  }

  #undo() {
    const change = this.#history.pop();
    if (change) this.#show(change.id);
    // Undoing a change that was never written must not undo the one before it.
    const send = async () => (change?.hasFailed ? change.id : api.undo());
    this.#enqueue(change?.id ?? '', 'Undone', send, (failure) => (this.#failure = `Not undone: ${failure}.`));
  }

  /**
   * @param {string} id @param {string} done @param {() => Promise<string>} send @param {(failure: string) => void} fail
   */
  #enqueue(id, done, send, fail) {
    this.#saving.push(id);
    this.#failure = '';
    this.render();
    this.#list.focus();
    this.#queue = this.#queue.then(async () => {
      const result = await send().then((changed) => ({ changed }), (error) => ({ failure: messageOf(error) }));
      if ('failure' in result) fail(result.failure);
      await this.#review.update({ hasWritten: true });
      this.#saving.splice(this.#saving.indexOf(id), 1);
      // The page now shows the stored decision, which the next write may replace.
      this.#seen.set(id, this.#review.findings.find((it) => it.id === id)?.decision ?? null);
      fill(byId('saved'), 'changed' in result && `${done}: ${result.changed}, in ${this.file}`);
      this.render();
    });
  }
}
