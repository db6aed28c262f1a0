// A webhook's custom headers and URL variables. GitLab shows their keys, and never their values.
import { type Action, type ActionInfo, rest, text } from '../../core/action/index.js';
import { type HookOwner, oneHook } from './hooks.js';

const KINDS = {
  custom_header: {
    called: 'custom HTTP header',
    keywords: 'authorization bearer',
    since: '17.1',
    refusedSet: 'A hook has at most 20, and a value is one line with no space at either end.',
    refusedDelete: "GitLab finds the hook's other settings invalid; its URL may no longer resolve.",
  },
  url_variable: {
    called: 'URL variable',
    keywords: 'mask hide part',
    since: undefined,
    refusedSet:
      'GitLab lets no variable change while the URL uses it. Edit the hook to a URL without variables, then edit it again with url and url_variables.',
    refusedDelete: "The hook's URL still uses it. Change the URL first.",
  },
} as const;

export function hookValueActions(owner: HookOwner, kind: keyof typeof KINDS): Action[] {
  const { called, keywords, since, refusedSet, refusedDelete } = KINDS[kind];
  const one = oneHook(owner);
  const route = `${one.route}/${kind}s/:key` as const;
  const params = { ...one.params, key: text('Its name').required() };
  const needs: ActionInfo['needs'] = { ...owner.needs, ...(since && { version: since }) };
  const hook = owner.called === 'webhook' ? `${owner.noun} webhook` : owner.called;
  return [
    rest({
      ...owner.named(`set_${kind}`),
      needs,
      kind: 'write',
      description: `Set a ${called} of a ${hook}. Its value cannot be read back.`,
      keywords: `add ${keywords}`,
      route: `PUT ${route}`,
      params: { ...params, value: text().secret().required() },
      explain: { 422: () => `A key is letters and digits, joined by - or _. ${refusedSet}` },
    }),
    rest({
      ...owner.named(`delete_${kind}`),
      needs,
      kind: 'destructive',
      description: `Remove a ${called} from a ${hook}. The hook stays.`,
      route: `DELETE ${route}`,
      params,
      explain: { 422: () => refusedDelete },
    }),
  ];
}
