import { inPipeline } from '../../core/action/index.js';
import { pipelineView } from '../../actions/entities/pipeline.js';
import { ciWait } from './ci.js';

export default [
  ciWait({
    subject: 'pipeline',
    description: 'Wait until a pipeline finishes or needs a person, with progress.',
    params: inPipeline,
    show: pipelineView,
  }),
];
