import { inJob } from '../../core/action/index.js';
import { jobView } from '../../actions/entities/job.js';
import { ciWait } from './ci.js';

export default [
  ciWait({
    subject: 'job',
    description: 'Wait until a CI job finishes or needs a person, with progress.',
    params: inJob,
    show: jobView,
  }),
];
