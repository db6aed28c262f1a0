import { pipelineView } from '../../actions/entities/views.js';
import { inPipeline } from '../../core/action/index.js';
import { ciWait } from './ci.js';

export default [
  ciWait({
    subject: 'pipeline',
    description: 'Wait until a pipeline finishes or needs a person, with progress.',
    params: inPipeline,
    show: pipelineView,
  }),
];
