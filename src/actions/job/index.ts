import { inJob } from '../../core/input/params.js';
import { jobView } from '../shared/views.js';
import { ciWait } from '../shared/wait.js';
import { trace } from './trace.js';

export default [
  ciWait({
    subject: 'job',
    description: 'Wait until a CI job finishes or needs a person, with progress.',
    params: inJob,
    show: jobView,
  }),
  trace,
];
