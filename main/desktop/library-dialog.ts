// The menu's dialog for choosing a TensorFlow library, as `hemline use-tensorflow` does.
import { app, dialog } from 'electron';
import { messageOf } from '../../app/base/errors.js';
import { chosenLibrary, saveLibrary } from '../../app/engines/library.js';

const [CHOOSE, RESET, CANCEL] = [0, 1, 2];

async function ask(): Promise<void> {
  const { response } = await dialog.showMessageBox({
    message: `TensorFlow runs on ${chosenLibrary()?.prefix ?? 'the built-in library'}.`,
    detail: 'For a current CUDA, choose the folder of a libtensorflow that was built for it.',
    buttons: ['Choose a Folder…', 'Use the Built-in Library', 'Cancel'],
    defaultId: CHOOSE,
    cancelId: CANCEL,
  });
  const defaultPath = chosenLibrary()?.prefix ?? app.getPath('home');
  const [prefix] =
    response === CHOOSE
      ? (await dialog.showOpenDialog({ defaultPath, properties: ['openDirectory'] })).filePaths
      : [];
  if (prefix === undefined && response !== RESET) return;
  saveLibrary(prefix);
  await dialog.showMessageBox({
    message: 'Start Hemline again to use this library.',
    detail: process.env.HEMLINE_LIBTENSORFLOW
      ? 'First unset HEMLINE_LIBTENSORFLOW, which goes before this setting.'
      : undefined,
  });
}

export function chooseLibrary(): Promise<void> {
  return ask().catch((error: unknown) =>
    dialog.showErrorBox('The library was not changed', messageOf(error)),
  );
}
