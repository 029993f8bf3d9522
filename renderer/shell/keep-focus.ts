// A button that does its job often leaves the page, and a keyboard would then lose its place.

const REGIONS = '.fields, section, main, aside, header';

/** Focuses a region without making it a stop for Tab or a target for clicks. */
function focusRegion(region: HTMLElement): void {
  region.tabIndex = -1;
  region.addEventListener('blur', () => region.removeAttribute('tabindex'), { once: true });
  region.focus({ preventScroll: true });
}

/** When the focused element is removed, the nearest region around it that remains gets the focus. */
export function keepFocus(root: HTMLElement): void {
  /** The focused element and its ancestors. */
  let trail: HTMLElement[] = [];
  root.addEventListener('focusin', (event) => {
    trail = event.composedPath().filter((node) => node instanceof HTMLElement);
  });
  new MutationObserver(() => {
    if (document.activeElement !== document.body) return;
    const [focused, ...around] = trail.splice(0);
    // If it is still there, the user has clicked elsewhere.
    if (!focused || focused.isConnected) return;
    const region =
      around.find((node) => node.isConnected && node.matches(REGIONS)) ??
      root.querySelector('main');
    if (region) focusRegion(region);
  }).observe(root, { childList: true, subtree: true });
}
