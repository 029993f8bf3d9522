// Electron's main process. All that is not Electron's own is in main/host, shared with the server.
import path from 'node:path';
import { app, dialog } from 'electron';
import { messageOf } from '../../app/errors.js';
import { Memory } from '../host/memory.js';
import { setMenu } from './menu.js';
import { secureApp, servePage } from './security.js';
import { openWindow, type MainWindow } from './window.js';

const paths = process.argv
  .filter((argument) => !argument.startsWith('-'))
  // Unpackaged, the package's own path comes before them.
  .slice(app.isPackaged ? 1 : 2)
  .map((argument) => path.resolve(argument));
let window: MainWindow | undefined;

function open(more: string[]): void {
  if (window) window.open(more);
  else paths.push(...more);
}

app.setName('Hemline');
if (app.requestSingleInstanceLock({ paths })) {
  secureApp();
  app.on('second-instance', (_event, _argv, _folder, data) =>
    open((data as { paths: string[] }).paths),
  );
  app.on('open-file', (event, file) => {
    event.preventDefault();
    open([file]);
  });
  app.on('window-all-closed', () => app.quit());
  // Not awaited: Electron becomes ready only once this module has been evaluated.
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
} else {
  app.quit();
}
