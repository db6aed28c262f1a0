import { ActionError, flag, idOrPath, rest } from '../../core/action/index.js';
import { numericId } from '../params/lookups.js';
import { ADMINISTRATOR } from '../params/needs.js';

const SETTINGS = '/admin/security/compliance_policy_settings';
const needs = { ...ADMINISTRATOR, tier: 'Ultimate', version: '18.2' } as const;
const LOSS = "take the present group's compliance frameworks off all projects, and end its policies' reach";

export default [
  rest({
    id: 'compliance_policy.get',
    tool: 'gitlab_get_compliance_policy_settings',
    kind: 'read',
    needs,
    description: 'Get which group holds the compliance frameworks and security policies of the whole instance.',
    keywords: 'csp central settings',
    route: `GET ${SETTINGS}`,
    params: {},
  }),
  rest({
    id: 'compliance_policy.update',
    tool: 'gitlab_update_compliance_policy_settings',
    kind: 'write',
    needs,
    description: 'Choose the group whose compliance frameworks and security policies apply to the whole instance.',
    keywords: 'csp central designate settings',
    route: `PUT ${SETTINGS}`,
    params: {
      csp_namespace_id: idOrPath('group', 'Id or path of a top-level group').confirming(
        () => `enforce that group's security policies everywhere, ${LOSS}`,
      ),
      clear: flag('Have no such group')
        .notSent()
        .confirming((clears) => clears && LOSS),
    },
    exactlyOne: [['csp_namespace_id', 'clear']],
    async prepare({ csp_namespace_id, clear }, call) {
      if (clear === false) throw new ActionError('input', 'Give csp_namespace_id, or clear: true.');
      return { csp_namespace_id: (await numericId(call, 'groups', csp_namespace_id)) ?? null };
    },
  }),
];
