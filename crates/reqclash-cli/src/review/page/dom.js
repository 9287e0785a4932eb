// Builds the page. A string only ever becomes a text node, so a specification cannot inject markup.

/**
 * @typedef {Node | string | false | null | undefined} Child
 * @typedef {Record<string, string | number | boolean>} Attributes
 */

/** Characters that would reorder or hide what is shown. */
const MISLEADING = /[\u202a-\u202e\u2066-\u2069\0-\x08\x0e-\x1f\x7f]/g;

/** Replaces the children of `parent`. @param {Element} parent @param {...Child} children */
export function fill(parent, ...children) {
  const sanitised = children.map((it) => (typeof it === 'string' ? it.replace(MISLEADING, '\ufffd') : it));
  parent.replaceChildren(...sanitised.flatMap((it) => it || []));
}

/** @param {string} tag @param {Attributes} attributes @param {...Child} children */
export function html(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  fill(node, ...children);
  return node;
}

/** @template {HTMLElement} E @param {string} id @param {new () => E} kind */
export function typedById(id, kind) {
  const node = document.getElementById(id);
  if (node instanceof kind) return node;
  throw new Error(`the page has no ${kind.name} #${id}`);
}

/** @param {string} id */
export const byId = (id) => typedById(id, HTMLElement);

/** @param {number} value */
export const number = (value) => value.toLocaleString('en');

/** "1 finding", "5,000 findings". @param {number} count @param {string} noun */
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? '' : 's'}`;

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
