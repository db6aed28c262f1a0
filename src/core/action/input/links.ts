// People paste a URL or a reference (`!12`, `team/app#3`) where an action wants a project and a number.
import { ActionError } from '../../common/errors.js';
import type { JsonObject } from '../../common/json.js';
import type { Settings } from '../../common/settings.js';
import { quote } from '../../common/text.js';
import { numberAs, pageFor, type Targets, targetsOf } from '../../gitlab/link-targets.js';
import { decodedOnce, fillPath } from '../../gitlab/path.js';
import { foreignSshAddressIn, type WebAddress, webAddressIn } from '../../gitlab/web-url.js';
import type { Action } from '../action.js';
import { unlessMissing } from '../stored.js';
import { isBlank } from './coerce.js';
import { type LookUp, readFileLink } from './file-links.js';
import { projectParamOf } from './other-names.js';
import { checkSshHost } from './ssh-links.js';

interface Link {
  /** The parameter that held it. */
  readonly holder: string;
  /** The project or group. A bare reference has none. */
  readonly path?: string;
  readonly targets: Targets;
  readonly address?: WebAddress;
}

const REFERENCE = /^([\w./-]*)([#!%&$])(\d+)$/;
const BY_SIGIL: Targets = {
  '#': 'issue_iid',
  '!': 'merge_request_iid',
  '%': 'milestone_iid',
  '&': 'epic_iid',
  $: 'snippet_id',
};

/** Text parameters that may hold the link that names them. */
const TEXT_HOLDERS = ['note_id', 'sha', 'commit_sha', 'tag_name', 'slug', 'file_path', 'path'];

/** Elsewhere these names mean something else, such as a local file or a project's own path. */
const ONLY_IN_DOMAIN: Targets = {
  file_path: 'repository',
  path: 'repository',
  from: 'repository',
  to: 'repository',
  version: 'wiki',
  epic_iid: 'group',
};

/** Fills in all that the links say and the action takes, and then the default project. */
export function readLinks(
  given: JsonObject,
  action: Action,
  { gitlabUrl, defaultProject }: Settings,
): { values: JsonObject; lookUps: LookUp[] } {
  const project = projectParamOf(action.params);
  const owner = ownerParamOf(action, project);
  // Without GitLab, a project_id is the application's own.
  if (!gitlabUrl) return { values: given, lookUps: [] };
  if (!owner) return { values: action.params.snippet_id ? withSnippetId(given, gitlabUrl) : given, lookUps: [] };
  const values = { ...given };
  const lookUps = mayHoldLink(given) ? followLinks(values, action, owner, gitlabUrl) : [];
  if (isBlank(values[project]) && action.params[project]?.spec.required) values[project] = defaultProject;
  if (action.params.work_item_iid && isBlank(values.full_path)) values.full_path = defaultProject;
  return { values, lookUps };
}

function ownerParamOf({ params, graphql }: Action, project: string): string | undefined {
  if (params[project]) return project;
  if (params.group_id) return 'group_id';
  return graphql && params.full_path ? 'full_path' : undefined;
}

/** Every address has a dot or a colon, and every reference a sigil. */
function mayHoldLink(given: JsonObject): boolean {
  return Object.values(given).some((value) => typeof value === 'string' && /[.:#!%&$]/.test(value));
}

/** Puts what the links in `values` say in their place. */
function followLinks(values: JsonObject, action: Action, owner: string, gitlabUrl: string): LookUp[] {
  const project = projectParamOf(action.params);
  const lookUps: LookUp[] = [];
  const takes = (name: string): boolean =>
    Object.hasOwn(action.params, name) && (ONLY_IN_DOMAIN[name] ?? action.domain) === action.domain;

  const sshAddress = typeof values[project] === 'string' && foreignSshAddressIn(values[project], gitlabUrl);
  if (sshAddress) {
    values[project] = sshAddress.path;
    lookUps.push((_input, call) => checkSshHost(sshAddress, call).then(() => ({})));
  }

  const links = Object.entries(values).flatMap(
    ([name, value]) => (typeof value === 'string' && takes(name) && linkIn(value, name, owner, gitlabUrl)) || [],
  );
  for (const { holder } of links) delete values[holder];
  for (const { holder, path, targets, address } of links) {
    const id = textOf(values[owner]);
    if (path && /^\d+$/.test(id)) {
      delete values[owner];
      // The link to the object that is acted on wins. Any other, such as a commit to pick, must not move a write.
      const isNeeded = action.params[holder]?.spec.required || action.exactlyOne?.some(([first]) => first === holder);
      const namesObject = pageFor(holder) !== undefined && isNeeded;
      const conflict = `${owner} is ${id}, but the link or reference says ${quote(path)}. Give one of them.`;
      if (action.kind !== 'read' && !namesObject) lookUps.push(expectId(owner, id, conflict));
    }
    const baseProject = targets.from && takes('from') && address?.query.get('from_project_id');
    if (baseProject)
      lookUps.push(expectId(owner, baseProject, `That link compares two projects, which ${action.id} cannot do.`));
    for (const [name, value] of Object.entries({ [owner]: path, ...targets }))
      if (value && takes(name)) setFromLink(values, name, value);
    if (address) lookUps.push(...readFileLink(address, values, action));
    if (address && isBlank(values[holder]) && holder !== 'path') {
      const page = pageFor(holder);
      throw new ActionError('input', `${holder} is a URL without ${page ? `/${page}/<number>` : 'that'} in it.`);
    }
  }
  return lookUps;
}

/** A personal snippet's address has no project, and snippets are numbered across the instance. */
function withSnippetId(given: JsonObject, gitlabUrl: string): JsonObject {
  const value = textOf(given.snippet_id).trim();
  const [, id] = (value.startsWith(`${gitlabUrl}/`) ? /\/snippets\/(\d+)(?:[/?#]|$)/ : /^\$(\d+)$/).exec(value) ?? [];
  return id ? { ...given, snippet_id: id } : given;
}

function linkIn(value: string, holder: string, owner: string, gitlabUrl: string): Link | undefined {
  const holdsObject = holder === owner || pageFor(holder) !== undefined;
  if (!holdsObject && !(TEXT_HOLDERS.includes(holder) && /^\s*https?:\/\//i.test(value))) return undefined;
  const address = webAddressIn(value, gitlabUrl);
  if (address) return { holder, path: address.path, targets: targetsOf(address), address };

  const [, path, sigil = '', number] = REFERENCE.exec(value.trim()) ?? [];
  // People write "#12" for a merge request or a pipeline too, but "!12" is never anything else.
  const target = sigil === '#' && holder !== owner ? holder : BY_SIGIL[sigil];
  const fits = holder === owner ? path && sigil !== '%' : target === holder;
  return target && fits ? { holder, path, targets: numberAs(target, number) } : undefined;
}

/** Only GitLab can tell whether a path and a number are the same project or group. */
function expectId(owner: string, id: string, conflict: string): LookUp {
  const route = `/${owner === 'group_id' ? 'groups' : 'projects'}/:${owner}`;
  return async (input, { gitlab }) => {
    // The action's own request tells what is missing.
    const found = await unlessMissing(gitlab.get<{ id?: number }>(fillPath(route, input)));
    if (found && String(found.id) !== id) throw new ActionError('input', conflict);
    return {};
  };
}

/** Sets the parameter to what a link says, unless the caller gave it another value. */
function setFromLink(values: JsonObject, name: string, found: string): void {
  const given = values[name];
  if (!isBlank(given) && decodedOnce(textOf(given).trim()).toLowerCase() !== found.toLowerCase()) {
    throw new ActionError(
      'input',
      `${name} is ${quote(given)}, but the link or reference says ${quote(found)}. Give one of them.`,
    );
  }
  values[name] = found;
}

function textOf(value: unknown): string {
  return typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
}
