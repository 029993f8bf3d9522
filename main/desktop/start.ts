// Opens the window. Code that does not need Electron is in main/host, shared with the server.
import { app, dialog } from 'electron';
import { messageOf } from '../../app/base/errors.js';
import { Memory } from '../host/memory.js';
import { setMenu } from './menu.js';
import { secureApp, servePage } from './security.js';
import { openWindow, type MainWindow } from './window.js';

/** Opens `paths` in a new window, or hands them to the instance that has one. */
export function startApp(paths: string[]): void {
  let window: MainWindow | undefined;
  function open(more: string[]): void {
    if (window) window.open(more);
    else paths.push(...more);
  }

  app.setName('Hemline');
  if (!app.requestSingleInstanceLock({ paths })) {
    app.quit();
    return;
  }
  secureApp();
  app.on('second-instance', (_event, _argv, _folder, data) =>
    open((data as { paths: string[] }).paths),
  );
  app.on('open-file', (event, file) => {
    event.preventDefault();
    open([file]);
  });
  app.on('window-all-closed', () => app.quit());
  // Not awaited: Electron becomes ready only once its main module has been evaluated.
  app
    .whenReady()
    .then(() => {
      servePage();
      setMenu((command) => window?.tell({ command }));
      window = openWindow(new Memory(), paths);
    })
    .catch((error: unknown) => {
      dialog.showErrorBox('Hemline could not start', messageOf(error));
      app.exit(1);
    });
}
