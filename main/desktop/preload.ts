// The only API that the sandboxed page can reach. It is bundled into one CommonJS file, as the
// sandbox requires.
import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { DesktopBridge } from '../../app/session/api.js';
import { CONNECT, MESSAGE } from './channels.js';

const bridge: DesktopBridge = {
  send: (message) => ipcRenderer.send(MESSAGE, message),
  listen(listener) {
    ipcRenderer.on(MESSAGE, (_, message: string) => listener(message));
    ipcRenderer.send(CONNECT);
  },
  pathOf: (file) => webUtils.getPathForFile(file as File),
};

contextBridge.exposeInMainWorld('hemline', bridge);
