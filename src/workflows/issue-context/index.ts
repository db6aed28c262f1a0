import {
  bounded,
  type Call,
  defineAction,
  fields,
  inIssue,
  type JsonObject,
  path,
  pickFields,
  text,
} from '../../core/action/index.js';
import type { Issue } from '../../actions/entities/issue.js';
import { fittedDescription, ResultBudget } from '../result-budget.js';
import { Survey } from '../survey.js';
import { attachmentsIn, commentsPage, readNotes } from './comments.js';
import { parentOf, readRelations } from './relations.js';
import { renderIssueContext } from './render.js';

const DEFAULT_TOKENS = 6000;
/** Room for what is added last: the cursor, counts, warnings and next steps. */
const CLOSING = { tokens: 250, bytes: 1000 };
/** The most that each may take of what is left, so that the comments get their turn. */
const SHARES = { description: 0.4, list: 0.15 };

const overviewView = fields(`
  iid title state issue_type confidential labels author.username assignees.username milestone.title iteration.title
  iteration.due_date health_status weight due_date created_at updated_at web_url`);

const context = defineAction({
  id: 'issue.context',
  kind: 'read',
  description:
    "Read an issue in full, in one call: description, people's comments, linked issues, merge requests, parent and attachments.",
  keywords: 'summarize understand background whole story everything brief',
  uses: ['issue.get', 'issue.note_list', 'issue.link_list', 'issue.mrs_related', 'issue.mrs_closing'],
  params: {
    ...inIssue,
    max_tokens: bounded(`Default ${DEFAULT_TOKENS}`, 1000, 12_000),
    cursor: text('next_cursor of the call before'),
  },
  async run(input, call) {
    const { project_id, issue_iid, cursor } = input;
    const survey = new Survey(call, `Reading issue #${issue_iid}`);
    const readIssue = async (): Promise<Issue> => {
      const issue = await call.gitlab.get<Issue>(path`/projects/${project_id}/issues/${issue_iid}`);
      survey.expect(cursor ? 1 : 4, 'parts');
      return issue;
    };
    const [issue, notes, relations] = await Promise.all([
      readIssue(),
      survey.counted(readNotes(survey, input, cursor)),
      cursor ? undefined : readRelations(survey, input),
    ]);
    survey.noteMissed();

    const budget = new ResultBudget(input.max_tokens ?? DEFAULT_TOKENS);
    budget.spend(CLOSING.tokens, CLOSING.bytes);
    const comments = notes?.rows.filter(({ system }) => !system);
    const facts = { ...pickFields(issue, overviewView), parent: parentOf(issue, notes?.rows ?? []) };
    const attachments = attachmentsIn([issue.description, ...(comments ?? []).map(({ body }) => body)]);
    if (!cursor && attachments.length > 0) call.suggest('To see an attachment, call project.upload_get with its url.');
    const overview = cursor
      ? {}
      : overviewOf(facts, issue.description ?? '', { ...relations, attachments }, budget, call);
    return { ...overview, ...(notes && commentsPage(call, notes, budget)) };
  },
  render: renderIssueContext,
});

export default [context];

function overviewOf(
  facts: JsonObject,
  whole: string,
  lists: Record<string, string[] | undefined>,
  budget: ResultBudget,
  call: Call,
): JsonObject {
  budget.take(facts, true);
  const description = fittedDescription(call, whole, budget.share(SHARES.description), 'issue.get');
  const fitted = Object.entries(lists).flatMap(([name, rows]) =>
    rows ? [[name, budget.share(SHARES.list).takeNames(rows)] as const] : [],
  );
  return { ...facts, description, ...Object.fromEntries(fitted) };
}
