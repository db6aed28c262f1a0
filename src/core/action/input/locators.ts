import { ActionError } from '../../common/errors.js';
import { decodedOnce } from '../../gitlab/path.js';
import { webAddressIn, type WebAddress } from '../../gitlab/web-url.js';
import type { JsonObject } from '../../common/json.js';
import type { Settings } from '../../common/settings.js';
import { quote } from '../../common/text.js';
import { isBlank } from './coerce.js';
import type { Params } from './param.js';

interface Locator {
  readonly param: string;
  /** Its segment in a web URL. */
  readonly pages: readonly string[];
  /** What precedes its number in GitLab's Markdown. */
  readonly sigil: string;
}

const LOCATORS: readonly Locator[] = [
  { param: 'issue_iid', pages: ['issues', 'work_items'], sigil: '#' },
  { param: 'merge_request_iid', pages: ['merge_requests'], sigil: '!' },
  { param: 'pipeline_id', pages: ['pipelines'], sigil: '#' },
  { param: 'milestone_iid', pages: ['milestones'], sigil: '%' },
  { param: 'job_id', pages: ['jobs'], sigil: '#' },
];

/** Turns pasted URLs and references (`!12`, `team/app#3`) into a project and a number, and fills the default project. */
export function resolveLocators(given: JsonObject, params: Params, settings: Settings): JsonObject {
  if (!params.project_id) return given;
  const values = { ...given };
  const fromProject = addressIn(values.project_id, settings);
  if (fromProject) values.project_id = fromProject.path;

  for (const locator of LOCATORS) {
    if (!params[locator.param]) continue;
    const named = readReference(values[locator.param], locator, settings);
    if (named) values[locator.param] = named.number;
    if (named?.project) {
      // A numeric id cannot be compared with a path; the reference names its object in full, so it wins.
      if (/^\d+$/.test(textOf(values.project_id))) delete values.project_id;
      setFromLink(values, 'project_id', named.project);
    }
    const number = fromProject && numberIn(fromProject.rest, locator);
    if (number) setFromLink(values, locator.param, number);
  }
  if (isBlank(values.project_id) && params.project_id.spec.required) values.project_id = settings.defaultProject;
  return values;
}

function readReference(
  value: unknown,
  locator: Locator,
  settings: Settings,
): { project?: string; number: string } | undefined {
  const address = addressIn(value, settings);
  if (address) {
    const number = numberIn(address.rest, locator);
    if (number) return { project: address.path, number };
    throw new ActionError('input', `${locator.param} is a URL without /${locator.pages[0]}/<number> in it.`);
  }
  const [, project, sigil, number] = (typeof value === 'string' && /^([\w./-]*)([#!%])(\d+)$/.exec(value.trim())) || [];
  // People write "#12" for a merge request too, but "!12" is never anything else.
  return number && (sigil === '#' || sigil === locator.sigil) ? { project, number } : undefined;
}

function addressIn(value: unknown, settings: Settings): WebAddress | undefined {
  return typeof value === 'string' ? webAddressIn(value, settings.gitlabUrl) : undefined;
}

function numberIn([page = '', number = '']: readonly string[], locator: Locator): string | undefined {
  return locator.pages.includes(page) && /^\d+$/.test(number) ? number : undefined;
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
