import { type Action, ActionError, fillPath, inProject, list, object, rest, text } from '../../core/action/index.js';
import { snippetRowView, snippetView } from '../entities/snippet.js';
import { publishing } from '../params/exposure.js';
import { visibility } from '../params/namespace.js';
import { pastTime } from '../params/time.js';
import { confirmChanges, snippetChanges } from './changes.js';
import { OF_PROJECT, type SnippetOwner, snippetParam } from './owners.js';

const listing = { kind: 'read', list: 'snippets', show: snippetRowView } as const;
const created = { created_after: pastTime('ISO 8601'), created_before: pastTime('ISO 8601') };

export const snippetLists = [
  rest({
    ...listing,
    id: 'snippet.list',
    description: 'List the snippets that you have written.',
    keywords: 'my gists pastes',
    route: 'GET /snippets',
    reach: 'mixed',
    params: created,
  }),
  rest({
    ...listing,
    id: 'snippet.list_all',
    needs: { version: '16.3' },
    description: "List all snippets that you can see, everyone's and every project's.",
    keywords: 'instance gists every',
    route: 'GET /snippets/all',
    reach: 'mixed',
    params: created,
  }),
  rest({
    ...listing,
    id: 'snippet.explore',
    description: "List everyone's public personal snippets.",
    keywords: 'browse discover gists',
    route: 'GET /snippets/public',
    params: created,
  }),
  rest({
    ...listing,
    ...OF_PROJECT.named('list'),
    description: "List a project's snippets.",
    keywords: 'gists pastes',
    route: `GET ${OF_PROJECT.route}`,
    params: inProject,
  }),
];

export function snippetActions(owner: SnippetOwner): Action[] {
  const { noun, route, params } = owner;
  const snippet = `${route}/:snippet_id` as const;
  const one = { ...params, ...snippetParam };
  return [
    rest({
      ...owner.named('get'),
      uses: owner.usesOf('get'),
      kind: 'read',
      description: `Get a ${noun}'s title, description and file names, without its content.`,
      keywords: 'details gist',
      route: `GET ${snippet}`,
      params: one,
      show: snippetView,
    }),
    rest({
      ...owner.named('create'),
      kind: 'write',
      description: `Create a ${noun} from code or text, in one file or several. It is private by default.`,
      keywords: 'new share save gist paste',
      route: `POST ${route}`,
      params: {
        ...params,
        title: text().required(),
        description: text(),
        visibility: visibility.confirming((level) => publishing('the snippet', level)),
        content: text(),
        file_name: text('For content; its extension sets the highlighting').repliedAs(null),
        files: list(object({ file_path: text().required(), content: text().required() })),
      },
      exactlyOne: [['content', 'files']],
      atMostOne: [['file_name', 'files']],
      // GitLab's own default shows a personal snippet to every signed-in user.
      prepare: ({ visibility = 'private', content, file_name = content && 'snippet.txt' }) => ({
        visibility,
        file_name,
      }),
      show: snippetView,
    }),
    rest({
      ...owner.named('update'),
      uses: owner.usesOf('update'),
      kind: 'write',
      confirms: true,
      description: `Edit a ${noun}: its title, visibility or content, or add, rename and delete its files.`,
      keywords: 'change gist',
      route: `PUT ${snippet}`,
      params: { ...one, ...snippetChanges },
      atLeastOne: [Object.keys(snippetChanges)],
      atMostOne: [
        ['content', 'files'],
        ['file_name', 'files'],
      ],
      async prepare(input, call) {
        for (const [index, file] of (input.files ?? []).entries()) {
          // GitLab would only say that the files "have invalid data".
          const needed = file.action === 'move' ? 'previous_path' : file.action !== 'delete' && 'content';
          if (needed && !file[needed])
            throw new ActionError('input', `files[${index}] needs ${needed}, to ${file.action} a file.`);
        }
        await confirmChanges(call, fillPath(snippet, input), input);
        return {};
      },
      show: snippetView,
    }),
    rest({
      ...owner.named('delete'),
      uses: owner.usesOf('delete'),
      kind: 'destructive',
      description: `Delete a ${noun}, with its files and comments.`,
      keywords: 'remove gist',
      route: `DELETE ${snippet}`,
      params: one,
    }),
  ];
}
