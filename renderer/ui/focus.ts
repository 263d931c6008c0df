// Keeps the keyboard's place while the window redraws under it.

/** Gives `element` the focus, unless a control has it. A heading or a row only holds it for want of one. */
export function offerFocus(element: HTMLElement, options?: FocusOptions): void {
  const holder = document.activeElement;
  if (holder !== document.body && holder?.getAttribute('tabindex') !== '-1') return;
  if (element.tabIndex < 0) element.tabIndex = -1;
  element.focus(options);
}

/** What now stands where `lost` was: its neighbour, or else what held it. */
function successor(lost: Element, changes: MutationRecord[]): HTMLElement | null {
  const removal = changes.find(({ removedNodes }) => [...removedNodes].some((node) => node.contains(lost)));
  const near = [removal?.nextSibling, removal?.previousSibling, removal?.target].find(
    (node): node is HTMLElement =>
      node instanceof HTMLElement && node.checkVisibility() && node.closest('main, header, footer, dialog') !== null,
  );
  return near ?? document.querySelector('.dialog-body') ?? document.querySelector('main');
}

export function keepFocus(): void {
  let last: Element | undefined;
  addEventListener('focusin', ({ target }) => (last = target as Element));
  new MutationObserver((changes) => {
    if (!last || last.isConnected) return;
    const next = successor(last, changes);
    last = undefined;
    if (next) offerFocus(next, { preventScroll: true });
  }).observe(document.body, { childList: true, subtree: true });

  // A held Enter would go on to press whatever takes the focus next.
  addEventListener(
    'keydown',
    (event) => {
      if (!event.repeat || event.key !== 'Enter') return;
      event.preventDefault();
      event.stopPropagation();
    },
    { capture: true },
  );
}
