// Pressing a button often removes it from the page, which would lose the keyboard focus.

const REGIONS = '.fields, section, main, aside, header';

/** Focuses a region without making it a stop for Tab or a target for clicks. */
function focusRegion(region: HTMLElement): void {
  region.tabIndex = -1;
  region.addEventListener('blur', () => region.removeAttribute('tabindex'), { once: true });
  region.focus({ preventScroll: true });
}

/** When the focused element is removed, focuses the nearest enclosing region that remains. */
export function keepFocus(root: HTMLElement): void {
  /** The focused element and its ancestors. */
  let trail: HTMLElement[] = [];
  root.addEventListener('focusin', (event) => {
    trail = event.composedPath().filter((node) => node instanceof HTMLElement);
  });
  new MutationObserver(() => {
    if (document.activeElement !== document.body) return;
    const [focused, ...around] = trail.splice(0);
    // If the element is still in the page, it lost the focus because the user clicked elsewhere.
    if (!focused || focused.isConnected) return;
    const region =
      around.find((node) => node.isConnected && node.matches(REGIONS)) ??
      root.querySelector('main');
    if (region) focusRegion(region);
  }).observe(root, { childList: true, subtree: true });
}
