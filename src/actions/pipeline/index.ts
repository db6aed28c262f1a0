import { inPipeline } from '../../core/input/params.js';
import { pipelineView } from '../shared/views.js';
import { ciWait } from '../shared/wait.js';

export default [
  ciWait({
    subject: 'pipeline',
    description: 'Wait until a pipeline finishes or needs a person, with progress.',
    params: inPipeline,
    show: pipelineView,
  }),
];
