// The findings as a list box. Only the rows in sight exist, so thousands cost no more than ten.

/** @import { Finding } from './api.js' */
import { fill, html, number, part } from './dom.js';
import { badge, shortId } from './pair.js';

/** Heights in rem. */
const ROW = 4;
const HEADING = 1.75;
/** Rows beyond each edge, which a quick scroll would otherwise show blank. */
const SPARE = 6;
/** @type {Record<string, number>} */
const MOVES = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10, End: Infinity, Home: -Infinity };

const rem = () => parseFloat(getComputedStyle(document.documentElement).fontSize);

/** @typedef {{ finding: Finding, top: number, groupSize: number, leads: boolean }} Row */

export class List {
  #box = part('list');
  #canvas = part('rows');
  /** @type {Row[]} */
  #rows = [];
  #at = 0;
  #onSelect;

  /** @param {(finding: Finding | undefined) => void} onSelect */
  constructor(onSelect) {
    this.#onSelect = onSelect;
    this.#box.addEventListener('scroll', () => this.paint());
    new ResizeObserver(() => this.paint()).observe(this.#box);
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

  /** Each group stands where its gravest finding would. @param {Finding[]} findings @param {string} [id] */
  show(findings, id) {
    let bottom = 0;
    this.#rows = [...Map.groupBy(findings, (it) => it.group).values()].flatMap((group) =>
      group.map((finding, index) => {
        const leads = index === 0 && group.length > 1;
        bottom += ROW + (leads ? HEADING : 0);
        return { finding, top: bottom - ROW, groupSize: group.length, leads };
      }));
    this.#canvas.style.height = `${bottom}rem`;
    if (!this.select(id)) this.#go(0);
  }

  /** Says whether the finding is in the list. @param {string} [id] */
  select(id) {
    const at = this.#rows.findIndex(({ finding }) => finding.id === id);
    if (at >= 0) this.#go(at);
    return at >= 0;
  }

  /** @param {number} steps */
  move(steps) {
    this.#go(Math.max(0, Math.min(this.#at + steps, this.#rows.length - 1)));
  }

  /** Goes to the next undecided finding, round the end if need be. */
  advance() {
    const onward = [...this.#rows.slice(this.#at), ...this.#rows.slice(0, this.#at)];
    this.select(onward.find(({ finding }) => !finding.decision)?.finding.id);
  }

  focus() {
    this.#box.focus({ preventScroll: true });
  }

  paint() {
    const { scrollTop, clientHeight } = this.#box;
    const unit = rem();
    const [from, to] = [scrollTop / unit - SPARE * ROW, (scrollTop + clientHeight) / unit + SPARE * ROW];
    // A screen reader follows the selected row even when it is out of sight.
    const nodes = this.#rows.flatMap((row, at) =>
      at === this.#at || (from <= row.top && row.top <= to) ? this.#nodes(row, at) : []);
    fill(this.#canvas, ...nodes);
    this.#box.setAttribute('aria-activedescendant', this.selected?.id ?? '');
  }

  /** @param {number} at */
  #go(at) {
    this.#at = at;
    const top = this.#rows[at]?.top ?? 0;
    const [least, most] = [(top + ROW) * rem() - this.#box.clientHeight, (top - HEADING) * rem()];
    this.#box.scrollTop = Math.min(Math.max(this.#box.scrollTop, least), most);
    this.paint();
    this.#onSelect(this.selected);
  }

  /** @param {Row} row @param {number} at */
  #nodes({ finding, top, groupSize, leads }, at) {
    const { id, a, b, verdict, reason, status, decision } = finding;
    const option = html('div',
      {
        id,
        class: `row ${verdict} ${groupSize > 1 ? 'grouped' : ''}`,
        role: 'option',
        'aria-selected': at === this.#at,
        'aria-posinset': at + 1,
        'aria-setsize': this.#rows.length,
      },
      html('p', {},
        html('b', {}, `${shortId(a.id, 10)} · ${shortId(b.id, 10)}`),
        status !== 'new' && badge(decision?.state ?? status)),
      html('p', { class: 'muted' }, html('b', { class: 'verdict' }, `${verdict} `), reason));
    option.addEventListener('click', () => this.#go(at));
    Object.assign(option.style, { top: `${top}rem`, height: `${ROW}rem` });
    if (!leads) return [option];
    const words = `${number(groupSize)} findings share requirements`;
    const heading = html('div', { class: 'group', 'aria-hidden': true }, words);
    Object.assign(heading.style, { top: `${top - HEADING}rem`, height: `${HEADING}rem` });
    return [heading, option];
  }
}
