// One project webhook, with the callbacks that GitLab's model runs before it saves.
import type { StandIn } from '../../../src/stand-in/index.js';

export function fakeWebhook(gitlab: StandIn, settings: object = {}) {
  const hook: any = {
    id: 1,
    url: 'https://ci.example/v1',
    enable_ssl_verification: true,
    confidential_issues_events: false,
    branch_filter_strategy: 'wildcard',
    custom_headers: [],
    url_variables: [],
    token_present: false,
    ...settings,
  };
  gitlab.on('*', '/projects/:id/hooks/1', ({ body }) => {
    const { token, ...changes }: any = body ?? {};
    if (changes.url && changes.url !== hook.url)
      Object.assign(hook, { token_present: false, custom_headers: [], url_variables: [] });
    Object.assign(hook, changes, token && { token_present: true });
    if (hook.branch_filter_strategy === 'all_branches') hook.push_events_branch_filter = null;
    return { json: hook };
  });
  return hook;
}
