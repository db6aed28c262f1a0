import {
  type Action,
  choice,
  fields,
  inGroup,
  inProject,
  integer,
  isObject,
  type Params,
  REDACTED,
  rest,
} from '../../core/action/index.js';
import { isSecretSetting } from '../entities/application-settings.js';
import { requiredId } from '../params/id.js';
import { pastTime } from '../params/time.js';

/** Whose audit log it is. */
interface AuditScope {
  readonly noun: 'instance' | 'group' | 'project';
  readonly route: `/${string}`;
  readonly params: Params;
  readonly filters?: Params;
  readonly role: 'administrator' | 'Developer';
  readonly description: string;
}

const timeFilter = pastTime('YYYY-MM-DD or ISO 8601');

const eventRow = fields(`
  id created_at event_name details.author_name details.custom_message details.change details.from details.to
  details.add details.remove details.as details.with details.target_details details.entity_path`);

/** A change's old and new values are in fields whose names do not tell that they are secret. */
function withoutSecretValues(event: unknown): unknown {
  if (Array.isArray(event)) return event.map(withoutSecretValues);
  if (!isObject(event) || !isObject(event.details)) return event;
  const { change, from, to } = event.details;
  const hidden = (value: unknown): unknown =>
    value && value !== 'true' && value !== 'false' && isSecretSetting(String(change), value) ? REDACTED : value;
  return { ...event, details: { ...event.details, from: hidden(from), to: hidden(to) } };
}

function auditActions({ noun, route, params, filters, role, description }: AuditScope): Action[] {
  // Masked as a log is: details repeat addresses and texts as they were typed.
  const shared = {
    kind: 'read',
    needs: { tier: 'Premium', role },
    reshape: withoutSecretValues,
    showsCiOutput: true,
  } as const;
  return [
    rest({
      id: `audit_event.list_${noun}`,
      tool: `gitlab_list_${noun}_audit_events`,
      description,
      keywords: 'log trail history who changed compliance',
      route: `GET ${route}`,
      params: { ...params, created_after: timeFilter, created_before: timeFilter, ...filters },
      list: 'events',
      paging: 'keyset',
      show: eventRow,
      ...shared,
    }),
    rest({
      id: `audit_event.get_${noun}`,
      tool: `gitlab_get_${noun}_audit_event`,
      description: `Get one audit event of ${noun === 'instance' ? 'the' : 'a'} ${noun}, with all its details.`,
      route: `GET ${route}/:event_id`,
      params: { ...params, event_id: requiredId },
      show: fields('id created_at event_name author_id entity_type entity_id details'),
      ...shared,
    }),
  ];
}

export default [
  ...auditActions({
    noun: 'instance',
    route: '/audit_events',
    params: {},
    filters: {
      entity_type: choice(['User', 'Group', 'Project', 'Gitlab::Audit::InstanceScope']),
      entity_id: integer('With entity_type'),
    },
    role: 'administrator',
    description: "List the whole instance's audit events, such as sign-ins and changes to users and settings.",
  }),
  ...auditActions({
    noun: 'group',
    route: '/groups/:group_id/audit_events',
    params: inGroup,
    role: 'Developer',
    description: "List a group's audit events, without its projects'. Below Owner, GitLab shows only your own.",
  }),
  ...auditActions({
    noun: 'project',
    route: '/projects/:project_id/audit_events',
    params: inProject,
    role: 'Developer',
    description:
      "List a project's audit events: who changed its members and settings. A Developer sees only their own.",
  }),
];
