// The current report, which follows the files and the decisions of other writers.

/** @import { Overview, Report } from './api.js' */
import * as api from './api.js';
import { messageOf } from './dom.js';

const POLL_MILLISECONDS = 1000;

/**
 * @typedef {object} Listener
 * @property {(overview: Overview, before: Report | undefined) => void} onReport A check has ended.
 * @property {() => void} onDecisions The findings have other decisions.
 * @property {(isChecking: boolean, problem: string | null) => void} onProgress
 */

export class Review {
  /** @type {Overview | undefined} */
  #overview;
  #decisions = 0;
  /** Updates go one at a time, so an older answer never replaces a newer one. */
  #queue = Promise.resolve();
  #listener;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
  }

  get findings() {
    return this.#overview?.report.findings ?? [];
  }

  /** Never ends. */
  async follow() {
    addEventListener('focus', () => this.update());
    for (;;) {
      if (!document.hidden || !this.#overview) await this.update();
      await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    }
  }

  /** Loads what has changed. After a write the decisions are loaded regardless, since a file's time may be coarse. */
  update({ hasWritten = false } = {}) {
    this.#queue = this.#queue.then(() => this.#load(hasWritten)).catch((error) =>
      this.#listener.onProgress(false, messageOf(error)));
    return this.#queue;
  }

  /** @param {boolean} hasWritten */
  async #load(hasWritten) {
    const { check, decisions, checking, problem } = await api.progress();
    if (check !== this.#overview?.check) {
      const before = this.#overview?.report;
      this.#overview = await api.overview();
      this.#listener.onReport(this.#overview, before);
    } else if (hasWritten || decisions !== this.#decisions) {
      const statuses = new Map((await api.statuses()).map((it) => [it.id, it]));
      for (const finding of this.findings) Object.assign(finding, statuses.get(finding.id));
      this.#listener.onDecisions();
    }
    this.#decisions = decisions;
    this.#listener.onProgress(checking, problem);
  }
}
