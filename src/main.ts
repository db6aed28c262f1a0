#!/usr/bin/env node
import { Chunks } from './cli/chunks.js';

/** Exported for the build, which runs the server once and then saves its code cache. */
export const chunks = new Chunks(import.meta.dirname);

const { start } = chunks.load('start.js') as typeof import('./cli/start.js');
void start(process.argv.slice(2));
