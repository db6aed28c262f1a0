import type { Report, Section } from '../report.js';
import { columns } from '../shapes.js';
import { memberRows, ofProject, paged } from './common.js';

const workflow: [Section, ...Section[]] = [
  ofProject('Settings', 'project.get'),
  ofProject('Labels', 'project.label_list', paged(), columns('labels', 'name description')),
  ofProject(
    'Active milestones',
    'project.milestone_list',
    paged(() => ({ state: 'active' })),
  ),
  ofProject('Issue templates', 'template.project_template_list', () => ({ template_type: 'issues' })),
  ofProject('Merge request templates', 'template.project_template_list', () => ({ template_type: 'merge_requests' })),
];

const GAPS =
  'labels without a description or a scheme, milestones that are overdue or have no dates, and missing templates';
const VERDICT =
  'Rank the findings, and give the fix for each. What could not be read is unknown, not missing. Change nothing.';

export default [
  {
    name: 'audit_project_workflow',
    description: "Find gaps in a project's labels, milestones and templates",
    takes: 'project_id*',
    task: `Audit how this project organises its work. Look for ${GAPS}. ${VERDICT}`,
    sections: workflow,
  },
  {
    name: 'audit_project_full',
    description: "Audit a project's settings, protection, access, webhooks and workflow",
    takes: 'project_id*',
    task: `Audit this project. Look at its visibility and merge checks, the protection of its default branch, who has high roles, webhooks that fail or lack TLS, and push rules. Also look for ${GAPS}. ${VERDICT}`,
    sections: [
      ...workflow,
      ofProject('Protected branches', 'branch.list_protected', paged()),
      ofProject('Members', 'project.members', paged(), memberRows),
      ofProject(
        'Webhooks',
        'project.hook_list',
        paged(() => ({ fields: ['enable_ssl_verification'] })),
      ),
      ofProject('Push rules', 'project.push_rule_get'),
    ],
  },
] satisfies Report[];
