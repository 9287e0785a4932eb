// Shortcuts. Most press the button that names them in `aria-keyshortcuts`, so they obey when it is disabled.

/** @import { List } from './list.js' */
import { part, typed } from './dom.js';
import { showView } from './tabs.js';

/** @param {List} list */
export function setUpKeys(list) {
  const help = typed('help', HTMLDialogElement);
  part('show-help').addEventListener('click', () => help.showModal());

  /** @param {string} view @param {string} id */
  const visit = (view, id) => {
    showView(view);
    part(id).focus();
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
    '/': () => visit('findings', 'search'),
    d: () => visit('draft', 'sentence'),
  };

  document.addEventListener('keydown', (event) => {
    const { key, target } = event;
    if (help.open || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (key === 'Escape') {
      showView('findings');
      part('cancel').click();
      return;
    }
    const isTyping = target instanceof Element && target.matches('input, textarea, select');
    if (isTyping || !typed('shortcuts', HTMLInputElement).checked) return;
    const button = [...document.querySelectorAll('button')].find((it) => it.ariaKeyShortcuts === key);
    if (key in actions) actions[key]();
    else if (button?.checkVisibility() && !event.repeat) button.click();
    else return;
    event.preventDefault();
  });
}
