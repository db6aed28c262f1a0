import { inJob } from '../../core/action/input/params.js';
import { jobView } from '../entities/views.js';
import { ciWait } from '../../workflows/wait/ci.js';
import { artifacts } from './artifacts.js';
import { jobs } from './jobs.js';
import { tokenScope } from './token-scope.js';
import { trace } from './trace.js';

export default [
  ciWait({
    subject: 'job',
    description: 'Wait until a CI job finishes or needs a person, with progress.',
    params: inJob,
    show: jobView,
  }),
  trace,
  ...jobs,
  ...artifacts,
  ...tokenScope,
];
