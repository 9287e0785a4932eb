// The findings as a list box. Only the visible rows are rendered, so that a long list stays fast.

/** @import { Finding } from './api.js' */
import { sidesOf } from './api.js';
import { byId, fill, html, number } from './dom.js';
import { badge } from './finding.js';

/** Heights in rem. */
const ROW_HEIGHT = 4;
const HEADING_HEIGHT = 1.75;
/** Rows rendered beyond each edge, which a quick scroll would otherwise show blank. */
const OVERSCAN = 6;
/** @type {Record<string, number>} */
const MOVES = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10, End: Infinity, Home: -Infinity };

const rem = () => parseFloat(getComputedStyle(document.documentElement).fontSize);

/** @typedef {{ finding: Finding, top: number, groupSize: number, startsGroup: boolean }} Row */

export class List {
  #box = byId('list');
  #content = byId('rows');
  /** @type {Row[]} */
  #rows = [];
  #at = 0;
  #standingOf;
  #onSelect;

  /**
   * @param {(id: string) => string | undefined} standingOf What a row says in place of its status.
   * @param {(finding: Finding | undefined) => void} onSelect
   */
  constructor(standingOf, onSelect) {
    this.#standingOf = standingOf;
    this.#onSelect = onSelect;
    // A click would be lost if the rows were rendered again between the press and the release.
    this.#box.addEventListener('mousedown', (event) => {
      const row = event.target instanceof Element && event.target.closest('.row');
      if (!row) return;
      event.preventDefault();
      this.focus();
      this.select(row.id);
    });
    this.#box.addEventListener('scroll', () => this.render());
    new ResizeObserver(() => this.render()).observe(this.#box);
    this.#box.addEventListener('keydown', (event) => {
      if (!(event.key in MOVES) || event.altKey || event.metaKey) return;
      event.preventDefault();
      this.move(MOVES[event.key]);
    });
  }

  /** @returns {Finding | undefined} */
  get selected() {
    return this.#rows[this.#at]?.finding;
  }

  /** A group is placed at its most severe finding. @param {Finding[]} findings @param {string} [id] */
  show(findings, id) {
    let bottom = 0;
    this.#rows = [...Map.groupBy(findings, (it) => it.group).values()].flatMap((group) =>
      group.map((finding, index) => {
        const startsGroup = index === 0 && group.length > 1;
        bottom += ROW_HEIGHT + (startsGroup ? HEADING_HEIGHT : 0);
        return { finding, top: bottom - ROW_HEIGHT, groupSize: group.length, startsGroup };
      }));
    this.#content.style.height = `${bottom}rem`;
    const at = Math.max(0, this.#rows.findIndex(({ finding }) => finding.id === id));
    // A reviewer who has scrolled away from the selected row stays where they are.
    this.#go(at, at !== this.#at || this.#rows[at]?.finding.id !== id);
  }

  /** @param {string} [id] */
  select(id) {
    const at = this.#rows.findIndex(({ finding }) => finding.id === id);
    if (at >= 0) this.#go(at);
  }

  /** @param {number} steps */
  move(steps) {
    this.#go(Math.max(0, Math.min(this.#at + steps, this.#rows.length - 1)));
  }

  /** Goes to the next finding that is due, wrapping around at the end. @param {(finding: Finding) => boolean} isDue */
  advance(isDue) {
    const onward = [...this.#rows.slice(this.#at), ...this.#rows.slice(0, this.#at)];
    this.select(onward.find(({ finding }) => isDue(finding))?.finding.id);
  }

  focus() {
    this.#box.focus({ preventScroll: true });
  }

  render() {
    const { scrollTop, clientHeight } = this.#box;
    const unit = rem();
    const margin = OVERSCAN * ROW_HEIGHT;
    const [from, to] = [scrollTop / unit - margin, (scrollTop + clientHeight) / unit + margin];
    // A screen reader follows the selected row even when it is not visible.
    const nodes = this.#rows.flatMap((row, at) =>
      at === this.#at || (from <= row.top && row.top <= to) ? this.#nodes(row, at) : []);
    fill(this.#content, ...nodes);
    this.#box.setAttribute('aria-activedescendant', this.selected?.id ?? '');
  }

  /** @param {number} at */
  #go(at, scrolls = true) {
    this.#at = at;
    const top = this.#rows[at]?.top ?? 0;
    const [least, most] = [(top + ROW_HEIGHT) * rem() - this.#box.clientHeight, (top - HEADING_HEIGHT) * rem()];
    if (scrolls) this.#box.scrollTop = Math.min(Math.max(this.#box.scrollTop, least), most);
    this.render();
    this.#onSelect(this.selected);
  }

  /** @param {Row} row @param {number} at */
  #nodes({ finding, top, groupSize, startsGroup }, at) {
    const { id, verdict, reason, status, decision } = finding;
    const standing = status === 'gone' ? status : this.#standingOf(id) ?? decision?.state ?? status;
    const option = html('div',
      {
        id,
        class: `row ${verdict} ${groupSize > 1 ? 'grouped' : ''}`,
        role: 'option',
        'aria-selected': at === this.#at,
        'aria-posinset': at + 1,
        'aria-setsize': this.#rows.length,
      },
      html('p', { class: 'ids' }, ...sidesOf(finding).map((side) => html('b', { title: side.id }, html('bdi', {}, side.id)))),
      html('p', {},
        html('span', { class: 'muted' }, html('b', { class: 'verdict' }, `${verdict} `), reason),
        standing !== 'new' && badge(standing)));
    Object.assign(option.style, { top: `${top}rem`, height: `${ROW_HEIGHT}rem` });
    if (!startsGroup) return [option];
    const words = `${number(groupSize)} findings share requirements`;
    const heading = html('div', { class: 'group', 'aria-hidden': true }, words);
    Object.assign(heading.style, { top: `${top - HEADING_HEIGHT}rem`, height: `${HEADING_HEIGHT}rem` });
    return [heading, option];
  }
}
