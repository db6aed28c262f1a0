import { artifacts } from './artifacts.js';
import { jobs } from './jobs.js';
import { tokenScope } from './token-scope.js';
import { trace } from './trace.js';

export default [trace, ...jobs, ...artifacts, ...tokenScope];
