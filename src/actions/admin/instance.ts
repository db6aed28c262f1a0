// What the instance is, how it looks, and how it is doing.
import { fields, flag, rest, text } from '../../core/action/index.js';
import { requiredId } from '../params/id.js';
import { ADMINISTRATOR as needs } from '../params/needs.js';

const APPEARANCE_TEXTS = fields(`
  title description header_message footer_message message_background_color message_font_color
  new_project_guidelines member_guidelines profile_image_guidelines pwa_name pwa_short_name pwa_description`);

const appearance = {
  ...Object.fromEntries(APPEARANCE_TEXTS.map((name) => [name, text().keepingEmpty()])),
  email_header_and_footer_enabled: flag(),
};

const SIDEKIQ = {
  queue_metrics: "each Sidekiq queue's backlog and latency",
  process_metrics: 'the Sidekiq worker processes, and how busy each is',
  job_stats: 'how many Sidekiq jobs were processed, failed, are enqueued or dead',
  compound_metrics: 'all Sidekiq metrics at once: queues, processes and job counts',
};

export const instanceActions = [
  rest({
    id: 'admin.metadata_get',
    tool: 'gitlab_get_metadata',
    kind: 'read',
    reach: 'open',
    description: "Get GitLab's version, revision and edition. Any user may.",
    knownAs: 'version_get',
    keywords: 'running enterprise community kas which version edition',
    route: 'GET /metadata',
    params: {},
  }),
  rest({
    id: 'admin.app_statistics_get',
    tool: 'gitlab_get_application_statistics',
    kind: 'read',
    needs,
    description:
      "Count the whole instance's users, groups, projects, issues and merge requests. Large counts are estimates.",
    keywords: 'how many total application size overview',
    route: 'GET /application/statistics',
    params: {},
  }),
  rest({
    id: 'admin.appearance_get',
    tool: 'gitlab_get_appearance',
    kind: 'read',
    needs,
    description: "Get the instance's appearance: sign-in page text, logos, header and footer.",
    keywords: 'branding',
    route: 'GET /application/appearance',
    params: {},
  }),
  rest({
    id: 'admin.appearance_update',
    tool: 'gitlab_update_appearance',
    kind: 'write',
    needs,
    description:
      "Change the instance's appearance: the sign-in page's title and description, header, footer or guidelines.",
    keywords: 'branding login',
    route: 'PUT /application/appearance',
    params: appearance,
    atLeastOne: [Object.keys(appearance)],
  }),
  ...Object.entries(SIDEKIQ).map(([name, what]) =>
    rest({
      id: `admin.sidekiq_${name}`,
      tool: `gitlab_get_sidekiq_${name}`,
      kind: 'read',
      needs,
      description: `Get ${what}.`,
      keywords: 'background',
      route: `GET /sidekiq/${name}`,
      params: {},
    }),
  ),
  rest({
    id: 'admin.db_migration_mark',
    tool: 'gitlab_mark_migration',
    kind: 'destructive',
    needs: { ...needs, version: '16.1' },
    description: 'Mark a pending database migration as done, so that GitLab never runs it.',
    keywords: 'skip stuck upgrade',
    route: 'POST /admin/migrations/:version/mark',
    params: {
      version: requiredId
        .described("The migration's timestamp")
        .confirming((version) => `skip the migration ${version} for good, without making its changes to the database`),
      database: text('Such as ci; default main'),
    },
  }),
];
