import {
  defineWizard,
  type Field,
  flag,
  inProject,
  list,
  shorten,
  text,
  type WizardValues,
} from '../../core/action/index.js';
import { milestoneIdOf, milestoneTitle } from '../../actions/params/by-name.js';
import { userIdOf } from '../../actions/params/lookups.js';

const optional = (description: string): Field => ({ type: 'string', description });
const required = (description: string): Field => ({ ...optional(description), required: true });
const yesNo = (description: string): Field => ({ type: 'boolean', description });

const labels = optional('Enter comma-separated labels (or leave empty)');

// Checked before the first form, so that no answer is typed in vain, and kept as names for the summary.
const people = list(
  text()
    .takingId()
    .resolving((user, { call }) => userIdOf(call, user.trim()).then(() => user)),
  'Usernames or me',
);
const milestone = milestoneTitle.resolving((title, context) => milestoneIdOf(title, context).then(() => title));

/** The user has just typed it, and a dialog must stay small enough for its buttons to show. */
const MAX_SHOWN_LENGTH = 500;

/** A question, then a line for each value that was given. */
function summary(question: string, lines: WizardValues): string {
  const given = Object.entries(lines).filter(([, value]) => value !== undefined);
  const show = (value: unknown): string =>
    typeof value === 'boolean' ? (value ? 'Yes' : 'No') : shorten(String(value), MAX_SHOWN_LENGTH);
  return `${question}\n\n${given.map(([label, value]) => `**${label}**: ${show(value)}`).join('\n')}`;
}

export default [
  defineWizard({
    id: 'interactive.issue_create',
    description: 'Create an issue by asking the user for each field in forms (a wizard).',
    keywords: 'open file',
    params: { ...inProject, assignees: people, milestone },
    phases: [
      {
        message: 'Collecting issue details...',
        fields: {
          title: required('Enter the issue title'),
          description: optional('Enter the issue description (Markdown supported, or leave empty)'),
        },
      },
      {
        message: 'Collecting optional fields...',
        fields: { labels, confidential: yesNo('Should this issue be confidential?') },
      },
    ],
    summary: (issue) =>
      summary(`Create issue in project ${issue.project_id}?`, {
        Title: issue.title,
        Description: issue.description,
        Labels: issue.labels,
        Assignees: issue.assignees,
        Milestone: issue.milestone,
        Confidential: issue.confidential,
      }),
    creates: 'issue.create',
    messages: { confirming: 'Confirming issue creation...', creating: 'Creating issue...', created: 'Issue created' },
  }),

  defineWizard({
    id: 'interactive.mr_create',
    description: 'Create a merge request by asking the user for each field in forms (a wizard).',
    params: { ...inProject, assignees: people, reviewers: people, milestone, draft: flag() },
    phases: [
      {
        message: 'Collecting branch information...',
        fields: {
          source_branch: required('Enter the source branch name'),
          target_branch: optional('Enter the target branch name (or leave empty for the default branch)'),
        },
      },
      {
        message: 'Collecting MR details...',
        fields: {
          title: required('Enter the merge request title'),
          description: optional('Enter the MR description (Markdown supported, or leave empty)'),
        },
      },
      {
        message: 'Collecting optional fields...',
        fields: {
          labels,
          remove_source_branch: yesNo('Remove source branch after merge?'),
          squash: yesNo('Squash commits on merge?'),
        },
      },
    ],
    summary: (request) =>
      summary(`Create merge request in project ${request.project_id}?`, {
        Title: request.title,
        Source: `${request.source_branch} -> **Target**: ${request.target_branch ?? 'the default branch'}`,
        Description: request.description,
        Labels: request.labels,
        Assignees: request.assignees,
        Reviewers: request.reviewers,
        Milestone: request.milestone,
        Draft: request.draft,
        'Remove source branch': request.remove_source_branch,
        'Squash commits': request.squash,
      }),
    creates: 'merge_request.create',
    messages: {
      confirming: 'Confirming MR creation...',
      creating: 'Creating merge request...',
      created: 'Merge request created',
    },
  }),

  defineWizard({
    id: 'interactive.release_create',
    description: 'Create a release by asking the user for each field in forms (a wizard).',
    params: inProject,
    phases: [
      {
        message: 'Collecting release details...',
        fields: {
          tag_name: required('Enter the tag name for the release (must already exist)'),
          name: optional('Enter the release name/title'),
        },
      },
      {
        message: 'Collecting release description...',
        fields: { description: optional('Enter the release description/notes (Markdown supported, or leave empty)') },
      },
    ],
    summary: (release) =>
      summary(`Create release in project ${release.project_id}?`, {
        Tag: release.tag_name,
        Name: release.name ?? release.tag_name,
        Description: release.description,
      }),
    creates: 'release.create',
    messages: {
      confirming: 'Confirming release creation...',
      creating: 'Creating release...',
      created: 'Release created',
    },
  }),

  defineWizard({
    id: 'interactive.project_create',
    description: 'Create a project by asking the user for each field in forms (a wizard).',
    phases: [
      {
        message: 'Collecting project details...',
        fields: {
          name: required('Enter the project name'),
          description: optional('Enter the project description (or leave empty)'),
        },
      },
      {
        message: 'Collecting project settings...',
        fields: {
          visibility: { ...required('Select the project visibility'), enum: ['private', 'internal', 'public'] },
          initialize_with_readme: yesNo('Initialize the repository with a README file?'),
          default_branch: optional("Enter the default branch name (or leave empty for the instance's default branch)"),
        },
      },
    ],
    summary: (project) =>
      summary('Create new GitLab project?', {
        Name: project.name,
        Visibility: project.visibility,
        Description: project.description,
        README: project.initialize_with_readme,
        'Default Branch': project.default_branch,
      }),
    creates: 'project.create',
    messages: {
      confirming: 'Confirming project creation...',
      creating: 'Creating project...',
      created: 'Project created',
    },
  }),
];
