// The tabs that switch between views, and the keyboard shortcuts.

/** @import { List } from './list.js' */
import { byId, typedById } from './dom.js';

const tabs = [...byId('tabs').querySelectorAll('button')];

/** @param {HTMLElement} tab */
const viewOf = (tab) => tab.getAttribute('aria-controls') ?? '';

/** @param {string} view */
export function showView(view) {
  for (const tab of tabs) {
    const isShown = viewOf(tab) === view;
    tab.ariaSelected = String(isShown);
    tab.tabIndex = isShown ? 0 : -1;
    byId(viewOf(tab)).hidden = !isShown;
  }
}

export function setUpTabs() {
  tabs.forEach((tab, at) => {
    tab.addEventListener('click', () => showView(viewOf(tab)));
    tab.addEventListener('keydown', ({ key }) => {
      const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[key];
      const next = to === undefined ? undefined : tabs.at(to % tabs.length);
      next?.click();
      next?.focus();
    });
  });
  showView('findings');
}

/**
 * Most shortcuts click the button that names them in `aria-keyshortcuts`, so they do nothing while it is disabled.
 * @param {List} list
 */
export function setUpShortcuts(list) {
  const help = typedById('help', HTMLDialogElement);
  const search = typedById('search', HTMLInputElement);
  byId('show-help').addEventListener('click', () => help.showModal());

  /** @param {string} view @param {string} id */
  const visit = (view, id) => {
    showView(view);
    byId(id).focus();
  };
  /** @param {number} steps */
  const move = (steps) => {
    visit('findings', 'list');
    list.move(steps);
  };
  /** @type {Record<string, () => void>} */
  const actions = {
    j: () => move(1),
    k: () => move(-1),
    '/': () => {
      visit('findings', 'search');
      search.select();
    },
    d: () => visit('draft', 'sentence'),
  };

  document.addEventListener('keydown', (event) => {
    const { key, target } = event;
    if (document.querySelector('dialog[open]') || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (key === 'Escape') {
      if (target === search) {
        search.value = '';
        search.dispatchEvent(new Event('input', { bubbles: true }));
      } else if (!byId('findings').hidden) byId('cancel').click();
      visit('findings', 'list');
      event.preventDefault();
      return;
    }
    const isTyping = target instanceof Element && target.matches('input, textarea, select');
    if (isTyping || !typedById('shortcuts', HTMLInputElement).checked) return;
    const button = [...document.querySelectorAll('button')].find((it) => it.ariaKeyShortcuts === key);
    if (key in actions) actions[key]();
    else if (button?.checkVisibility() && !event.repeat) button.click();
    else return;
    event.preventDefault();
  });
}
