import { pipelines } from './pipelines.js';
import { resourceGroups } from './resource-groups.js';
import { schedules } from './schedules.js';
import { testReports } from './test-reports.js';
import { triggers } from './triggers.js';

export default [...pipelines, ...testReports, ...schedules, ...triggers, ...resourceGroups];
