#!/usr/bin/env node
// Decorators need this loaded first, and in a split bundle only a dynamic import keeps that order.
import 'reflect-metadata';

const { run } = await import('./cli/run.js');
await run(process.argv.slice(2));
