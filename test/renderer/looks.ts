// Checks a state of the window in both themes: axe looks at it, and nothing may spill out of its pane.
// HEMLINE_SCREENSHOTS=DIR keeps a picture of each.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import type { AxeResults } from 'axe-core';
import type { Page } from 'playwright-core';
import { expect } from 'vitest';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');
const LOOKS = [
  ['light', { width: 1440, height: 900 }],
  ['dark', { width: 1024, height: 700 }],
  ...(process.env.HEMLINE_SCREENSHOTS
    ? ([
        ['dark', { width: 1440, height: 900 }],
        ['light', { width: 1024, height: 700 }],
      ] as const)
    : []),
] as const;

export async function faultsOf({ page }: { page: Page }, name: string): Promise<string[]> {
  const faults: string[] = [];
  await page.mouse.move(0, 0);
  await page.evaluate(AXE);
  for (const [colorScheme, viewport] of LOOKS) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(viewport);
    await page.evaluate(
      'new Promise((done) => requestAnimationFrame(() => setTimeout(done, 200)))',
    );
    if (process.env.HEMLINE_SCREENSHOTS) {
      const file = `${name}-${colorScheme}-${viewport.width}.png`;
      await page.screenshot({ path: path.join(process.env.HEMLINE_SCREENSHOTS, file) });
    }
    // Every rule still runs. Describing each element that passes would take most of the time.
    const { violations, passes } = await page.evaluate<AxeResults>(
      "axe.run({ resultTypes: ['violations'] })",
    );
    expect(passes.map(({ id }) => id)).toContain('color-contrast');
    const spilling = await page.evaluate<string[]>(`
      [...document.querySelectorAll('html, .pane, .toolbar, .plan-pane .scroll, dialog')]
        .filter((box) => box.scrollWidth > box.clientWidth + 1 || (box.matches('html') && box.scrollHeight > innerHeight))
        .map((box) => box.tagName + '.' + box.className + ' spills')`);
    const found = violations.map(({ id, impact, nodes }) => `${impact} ${id}: ${nodes[0].html}`);
    faults.push(...[...found, ...spilling].map((fault) => `${name}, ${colorScheme}: ${fault}`));
  }
  return faults;
}
