import { type Action, fields, rest } from '../../core/action/index.js';
import type { Issuable } from './parents.js';

/** Who follows the parent: subscriptions, to-dos and participants. */
export function subscriptionActions({ domain, short, noun, path, params, keywords }: Issuable): Action[] {
  const named = (name: string, words: string): { id: string; tool: string; keywords: string } => ({
    id: `${domain}.${name}`,
    tool: `gitlab_${short}_${name}`,
    keywords: `${words} ${keywords}`,
  });
  const show = fields('iid title subscribed web_url');
  return [
    rest({
      ...named('subscribe', 'watch follow notify'),
      kind: 'write',
      description: `Subscribe to ${noun}, to get its notifications.`,
      route: `POST ${path}/subscribe`,
      params,
      show,
    }),
    rest({
      ...named('unsubscribe', 'unwatch unfollow mute'),
      kind: 'write',
      description: `Unsubscribe from ${noun}, to stop its notifications.`,
      route: `POST ${path}/unsubscribe`,
      params,
      show,
    }),
    rest({
      ...named('create_todo', 'todo reminder later'),
      kind: 'write',
      description: `Add ${noun} to your to-do list.`,
      route: `POST ${path}/todo`,
      params,
      show: fields('id state action_name target_url'),
    }),
    rest({
      ...named('participants', 'who users involved'),
      kind: 'read',
      description: `List the people who take part in ${noun}.`,
      route: `GET ${path}/participants`,
      params,
      list: 'participants',
      show: fields('id username name'),
    }),
  ];
}
