#!/usr/bin/env node
import 'reflect-metadata';
import { run } from './cli/run.js';

// No top-level await: the bundle runs as scripts, whose bytecode can be cached.
void run(process.argv.slice(2));
