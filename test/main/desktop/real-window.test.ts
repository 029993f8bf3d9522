// Runs wherever Electron's binary has been downloaded, as by `npx install-electron`. On Linux it needs
// a display, such as xvfb-run gives. HEMLINE_REQUIRE_ELECTRON=1 makes their absence a failure.
import path from 'node:path';
import { _electron } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { findElectron } from '../../../main/desktop/binary.js';
import { ROOT } from '../../environment.js';
import { Window } from '../../renderer/driver.js';
import { manifestOf, TAGGED } from '../../renderer/fixture.js';
import { submit } from '../../support/calls.js';
import { folderOf } from '../../support/files.js';

const binary = findElectron();

test.runIf(binary || process.env.HEMLINE_REQUIRE_ELECTRON)(
  'a real window converts a dropped file',
  async () => {
    expect(binary).toBeDefined();
    const folder = folderOf({ 'train.jsonl': TAGGED });
    const app = await _electron.launch({
      executablePath: binary,
      args: [ROOT, `--user-data-dir=${path.join(folder, 'profile')}`],
      env: { ...process.env, HEMLINE_HOME: path.join(folder, '.hemline') },
    });
    onTestFinished(() => app.close());
    const window = new Window(await app.firstWindow());
    await window.drop(path.join(folder, 'train.jsonl'));
    expect(window.page.url()).toBe('hemline://app/');
    expect(await window.page.evaluate('[typeof require, typeof process]')).toEqual([
      'undefined',
      'undefined',
    ]);

    await window.settled();
    await window.drag(window.slider('Length of ids'), 60);
    const output = await window.convert();
    expect(output).toBe(path.join(folder, 'train-tfrecords'));
    expect(manifestOf(output).plan.widths).toEqual([60]);
    await submit(output);
    const kinds = await app.evaluate((electron) =>
      electron.app.getAppMetrics().map(({ name }) => name),
    );
    expect(kinds).toContain('Hemline job');
    expect(window.errors).toEqual([]);
  },
);
