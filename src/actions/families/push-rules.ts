import {
  type Action,
  fillPath,
  flag,
  integer,
  type JsonObject,
  type Param,
  rest,
  storedAt,
  text,
} from '../../core/action/index.js';
import type { Container } from './containers.js';

const pattern = (description: string): Param<string, false> => text(`RE2; ${description}`).keepingEmpty();

/** Each is off when it is false, 0 or empty. */
const checks = {
  commit_message_regex: pattern('messages must match'),
  commit_message_negative_regex: pattern('messages must not match'),
  branch_name_regex: pattern('branch names must match'),
  author_email_regex: pattern("authors' addresses must match"),
  file_name_regex: pattern('file names must not match'),
  max_file_size: integer('In MiB; 0 for no limit', { minimum: 0 }),
  deny_delete_tag: flag(),
  member_check: flag('Authors must be GitLab users'),
  prevent_secrets: flag('Reject files that are named like keys'),
  commit_committer_check: flag("The committer's address must be one of the pusher's"),
  commit_committer_name_check: flag("The author's name must be the pusher's"),
  reject_unsigned_commits: flag(),
  reject_non_dco_commits: flag('Commits must have Signed-off-by').needing({ version: '17.1' }),
};
const CHECKS = Object.keys(checks);

export function pushRuleActions(container: Container): Action[] {
  const { noun, params, managerRole } = container;
  const isGroup = noun === 'group';
  const route = `${container.route}/push_rule` as const;
  const needs = { tier: 'Premium', role: managerRole } as const;
  const reach = isGroup ? ' Only new projects get them.' : '';
  const changing = { needs, params: { ...params, ...checks }, atLeastOne: [CHECKS], show: CHECKS };
  const explain = {
    404: () =>
      `Either the ${noun} has no push rules yet (${noun}.push_rule_add makes them), or it is not found, or they need GitLab Premium and the ${needs.role} role.`,
  };
  return [
    rest({
      id: `${noun}.push_rule_get`,
      tool: `gitlab_${noun}_get_push_rules`,
      kind: 'read',
      needs,
      description: `Get a ${noun}'s push rules: what commit messages, branch names, authors and files must be like.`,
      keywords: 'why push rejected naming convention signed',
      route: `GET ${route}`,
      params,
      ...(isGroup && { explain }),
      // For a project without any, GitLab answers null.
      reshape: (rules) => rules ?? { message: `This ${noun} has no push rules.` },
      show: CHECKS,
    }),
    rest({
      ...changing,
      id: `${noun}.push_rule_add`,
      tool: `gitlab_${noun}_add_push_rule`,
      kind: 'write',
      description: `Add push rules to a ${noun} that has none, to reject commits by message, branch name, author, file or signature.${reach}`,
      keywords: 'create enforce require naming convention signed size limit',
      route: `POST ${route}`,
      explain: { 422: () => `To change rules that exist, use ${noun}.push_rule_edit.` },
    }),
    rest({
      ...changing,
      id: `${noun}.push_rule_edit`,
      tool: `gitlab_${noun}_edit_push_rule`,
      kind: 'write',
      confirms: true,
      description: `Change some of a ${noun}'s push rules; the others stay.${reach}`,
      keywords: 'update enforce require commit message branch name regex signed size limit',
      route: `PUT ${route}`,
      // Turning a check off needs the same yes as deleting the rules.
      async prepare(input: JsonObject, call) {
        const off = CHECKS.filter((name) => input[name] !== undefined && !input[name]);
        const stored = off.length > 0 ? await storedAt<JsonObject>(call, fillPath(route, input)) : undefined;
        const dropped = off.filter((name) => stored?.[name]);
        if (dropped.length > 0) await call.confirm(`stop checking ${dropped.join(', ')}`);
        return {};
      },
      explain,
    }),
    rest({
      id: `${noun}.push_rule_delete`,
      tool: `gitlab_${noun}_delete_push_rule`,
      kind: 'destructive',
      needs,
      description: `Delete all of a ${noun}'s push rules.`,
      route: `DELETE ${route}`,
      params,
      explain,
    }),
  ];
}
