import { inPipeline } from '../../core/input/params.js';
import { rest } from '../../core/rest.js';
import { pipelineView } from '../shared/views.js';
import { ciWait } from '../shared/wait.js';
import { diagnose } from './diagnose/index.js';

export default [
  ciWait({
    subject: 'pipeline',
    description: 'Wait until a pipeline finishes or needs a person, with progress.',
    params: inPipeline,
    show: pipelineView,
  }),
  rest({
    id: 'pipeline.get',
    description: 'Get one pipeline: its status, ref, commit and duration.',
    route: 'GET /projects/:project_id/pipelines/:pipeline_id',
    params: inPipeline,
    show: pipelineView,
  }),
  diagnose,
];
