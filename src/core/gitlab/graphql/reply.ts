// GraphQL answers 200 to nearly everything. Here its failures become errors with the status that REST would give.
import { GitLabError, MAY_HAVE_SUCCEEDED } from '../../common/errors.js';
import { isObject, type JsonObject, objectsIn } from '../../common/json.js';
import { listed, quote, shorten } from '../../common/text.js';
import type { GitLabReply } from '../../ports/gitlab.js';
import { unexpected } from '../api.js';
import { plainId } from './global-id.js';
import type { QueryStep } from './request.js';
import { isFragment } from './selection.js';

const MAX_MESSAGE_LENGTH = 400;

const IS_DENIED = /does not exist or you don't have permission|insufficient.{0,80}(scope|permission)|access denied/i;
const IS_A_BREAKDOWN = /timeout|timed out|internal server error|cannot return null/i;
const IS_NOT_IN_SCHEMA = /doesn't exist on type|doesn't accept argument|is not defined on|No such type|isn't a defined/;

export interface GraphqlReply {
  readonly data: JsonObject;
  /** What went wrong beside the data, in GitLab's words. */
  readonly problem?: string;
}

/** Throws where GitLab did not run the document at all. */
export function graphqlReplyOf({ body, status }: GitLabReply<unknown>): GraphqlReply {
  const { data, errors } = isObject(body) ? body : ({} as JsonObject);
  const problem = problemOf(objectsIn(errors).map(({ message }) => message));
  if (isObject(data)) return { data, problem };
  if (!problem) throw unexpected('data', status);
  // Data that is null, not absent, was lost while the document ran.
  if (data === null) return { data: {}, problem };
  const advice = IS_NOT_IN_SCHEMA.test(problem) ? " This GitLab's version or edition lacks that." : '';
  throw new GitLabError('gitlab', `GitLab refused the request: ${problem}.${advice}`, { status: 400 });
}

export function queryFailure(problem: string): GitLabError {
  return IS_DENIED.test(problem) ? denial(problem) : new GitLabError('gitlab', `GitLab could not answer: ${problem}.`);
}

/** What the steps lead to. Of a list on the way, the first item that has the next field counts. */
export function valueAfter(steps: readonly QueryStep[], { data, problem }: GraphqlReply): unknown {
  let value: unknown = data;
  const fields = steps.filter(({ name }) => !isFragment(name));
  for (const [index, { name }] of fields.entries()) {
    value = objectsIn([value].flat()).find((object) => name in object)?.[name];
    if (name === 'nodes') value = objectsIn(value)[0];
    if (value === null || value === undefined)
      throw problem ? queryFailure(problem) : notFound(fields[name === 'nodes' ? index - 1 : index]!);
  }
  return value;
}

/** The payload of a mutation that took effect. */
export function payloadOf({ data, problem }: GraphqlReply): JsonObject {
  const [payload] = Object.values(data);
  if (!isObject(payload)) {
    if (problem && IS_DENIED.test(problem)) throw denial(problem);
    if (problem && !IS_A_BREAKDOWN.test(problem)) throw refusal(problem);
    const what = problem ? `GitLab answered: ${problem}` : 'GitLab answered with neither a result nor an error';
    throw new GitLabError('gitlab', `${what}. ${MAY_HAVE_SUCCEEDED}`);
  }
  const errors = problemOf(Array.isArray(payload.errors) ? payload.errors : []);
  if (errors) throw refusal(errors);
  return payload;
}

function problemOf(messages: readonly unknown[]): string | undefined {
  const distinct = [...new Set(messages.map(String))].map((text) =>
    shorten(text.trim().replace(/\.$/, ''), MAX_MESSAGE_LENGTH),
  );
  return distinct.length > 0 ? listed(distinct, 5, '; ') : undefined;
}

function refusal(problem: string): GitLabError {
  return new GitLabError('gitlab', `GitLab refused: ${problem}.`, { status: 422 });
}

function denial(problem: string): GitLabError {
  const guess = "Check the id, the user's role, and that the feature is on and licensed.";
  return new GitLabError('gitlab', `GitLab refused: ${problem}. ${guess}`, { status: 403, guess });
}

function notFound({ name, args }: QueryStep): GitLabError {
  const noun = name === 'namespace' ? 'project or group' : name.replace(/[A-Z]/g, (letter) => ` ${letter}`);
  const key = args.fullPath ?? args.iid ?? args.id ?? args.ids ?? args.username ?? args.name;
  const which = key === undefined ? '' : ` ${[key].flat().map(plainId).map(quote).join(', ')}`;
  const guess = args.fullPath
    ? 'Check the path: one from before a move or rename is not followed. GitLab answers the same where the token has no access.'
    : 'GitLab answers the same where the token has no access, or the feature is off.';
  return new GitLabError('gitlab', `GitLab found no ${noun.toLowerCase()}${which}. ${guess}`, { status: 404, guess });
}
