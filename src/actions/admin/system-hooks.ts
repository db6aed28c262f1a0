import { flag, rest } from '../../core/action/index.js';
import { hookValueActions } from '../families/hook-values.js';
import { hookActions, type HookOwner, oneHook } from '../families/hooks.js';
import { ADMINISTRATOR } from '../params/needs.js';

const instance: HookOwner = {
  noun: 'instance',
  called: 'system hook',
  route: '/hooks',
  params: {},
  idParam: 'id',
  events: {
    push_events: flag(),
    tag_push_events: flag(),
    merge_requests_events: flag(),
    repository_update_events: flag('On by default. Events of users, groups and projects are always sent'),
  },
  namedSince: '17.1',
  needs: ADMINISTRATOR,
  named: (verb) => ({
    id: `admin.system_hook_${verb}`,
    tool: `gitlab_${verb.replace(/^[a-z]+/, '$&_system_hook')}${verb === 'list' ? 's' : ''}`,
  }),
};

const one = oneHook(instance);

export const systemHookActions = [
  ...hookActions(instance),
  ...hookValueActions(instance, 'url_variable'),
  ...hookValueActions(instance, 'custom_header'),
  rest({
    ...instance.named('test'),
    kind: 'write',
    needs: ADMINISTRATOR,
    description: 'Send a made-up project_create event to a system hook, as a test. The receiver may act on it.',
    keywords: 'ping trigger fire',
    route: `POST ${one.route}`,
    params: one.params,
    // The reply is the sample, whatever became of it.
    reshape: () => ({
      status: 'attempted',
      message:
        "GitLab does not tell whether it arrived. See the receiver, or the hook's recent events in the Admin area.",
    }),
  }),
];
