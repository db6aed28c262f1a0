import { inPipeline } from '../../core/action/input/params.js';
import { pipelineView } from '../entities/views.js';
import { ciWait } from '../../workflows/wait/ci.js';
import { diagnose } from '../../workflows/diagnose/index.js';
import { pipelines } from './pipelines.js';
import { resourceGroups } from './resource-groups.js';
import { schedules } from './schedules.js';
import { testReports } from './test-reports.js';
import { triggers } from './triggers.js';

export default [
  ciWait({
    subject: 'pipeline',
    description: 'Wait until a pipeline finishes or needs a person, with progress.',
    params: inPipeline,
    show: pipelineView,
  }),
  diagnose,
  ...pipelines,
  ...testReports,
  ...schedules,
  ...triggers,
  ...resourceGroups,
];
