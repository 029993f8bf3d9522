import * as fc from 'fast-check';
import { afterAll } from 'vitest';
import { removeScratch } from './files.js';

fc.configureGlobal({ seed: Number(process.env.HEMLINE_SEED ?? 1) });
afterAll(removeScratch);
