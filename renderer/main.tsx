// oxlint-disable-next-line import/no-unassigned-import
import './no-eval.js';
import { createRoot } from 'react-dom/client';
import { warmUp } from './chart/warm-up.js';
import { App } from './shell/app.js';
import { keepFocus } from './shell/keep-focus.js';
import { begin } from './state/beginning.js';
import { listenForCommands } from './state/commands.js';

listenForCommands();
begin();
const root = document.querySelector<HTMLElement>('#root')!;
keepFocus(root);
createRoot(root).render(<App />);
setTimeout(warmUp, 100);
