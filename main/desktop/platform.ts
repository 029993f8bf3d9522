// What Electron does for a window's host: dialogs, the taskbar, and jobs in a utility process.
import { app, dialog, shell, utilityProcess, type BrowserWindow } from 'electron';
import { libraryEnvironment } from '../../app/engines/preload.js';
import type { Reply } from '../../app/session/api.js';
import type { Memory } from '../host/memory.js';
import type { Platform } from '../host/window-host.js';
import { JOB_SCRIPT } from '../jobs/jobs.js';

export function desktopPlatform(
  window: BrowserWindow,
  memory: Memory,
  firstPaths: () => string[],
): Platform {
  const folder = app.getPath('home');
  return {
    folder,
    memory,
    firstPaths,
    spawn(events) {
      const child = utilityProcess.fork(JOB_SCRIPT, [], {
        cwd: folder,
        env: libraryEnvironment() ?? process.env,
        serviceName: 'Hemline job',
      });
      child.on('message', (reply: Reply) => events.onReply(reply));
      child.on('exit', (code) => events.onExit(`exit code ${code}`));
      return {
        // oxlint-disable-next-line unicorn/require-post-message-target-origin
        send: (message) => child.postMessage(message),
        // `child.kill()` sends SIGTERM, which the job process treats as a request to clean up.
        kill: () => child.pid !== undefined && process.kill(child.pid, 'SIGKILL'),
      };
    },
    desktop: {
      async pick(what) {
        const { filePaths } = await dialog.showOpenDialog(window, {
          properties:
            what === 'files'
              ? ['openFile', 'multiSelections']
              : ['openDirectory', 'createDirectory'],
        });
        return filePaths;
      },
      async askWhereToSave(defaultPath) {
        const { canceled, filePath } = await dialog.showSaveDialog(window, {
          defaultPath,
          filters: defaultPath.endsWith('.yaml')
            ? [{ name: 'Pipeline', extensions: ['yaml', 'yml'] }]
            : [],
          properties: ['showOverwriteConfirmation'],
        });
        return canceled ? undefined : filePath;
      },
      reveal: (file) => shell.showItemInFolder(file),
      showProgress(progress) {
        if (!window.isDestroyed())
          window.setProgressBar(progress ? progress.done / progress.total : -1);
      },
    },
  };
}
