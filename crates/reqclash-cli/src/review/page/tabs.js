// Switches between the page's views.

import { part } from './dom.js';

const tabs = [...part('tabs').querySelectorAll('button')];

/** @param {HTMLElement} tab */
const viewOf = (tab) => tab.getAttribute('aria-controls') ?? '';

/** @param {string} view */
export function showView(view) {
  for (const tab of tabs) {
    const isShown = viewOf(tab) === view;
    tab.ariaSelected = String(isShown);
    tab.tabIndex = isShown ? 0 : -1;
    part(viewOf(tab)).hidden = !isShown;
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
