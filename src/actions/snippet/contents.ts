import { type Action, fillPath, listed, quote, text } from '../../core/action/index.js';
import type { Snippet } from '../entities/snippet.js';
import { ifReadable } from '../params/lookups.js';
import { contentAction, saveAction } from '../transfer/content-action.js';
import { type SnippetOwner, snippetParam } from './owners.js';

export function contentActions(owner: SnippetOwner): Action[] {
  const snippet = `${owner.route}/:snippet_id` as const;
  const params = { ...owner.params, ...snippetParam };
  const oneFile = {
    route: `GET ${snippet}/files/:ref/:file_name/raw`,
    params: {
      ...params,
      file_name: text().required(),
      ref: text('Commit or branch; default: the latest').escapingDots(),
    },
    defaults: { ref: 'HEAD' },
  } as const;

  const save = saveAction({
    ...owner.named('download'),
    ...oneFile,
    description: `Save one file of a ${owner.noun} to the server's disk.`,
    uses: [owner.named('file_content').id],
  });
  const readFile = contentAction({
    ...owner.named('file_content'),
    ...oneFile,
    description: `Read one file, by name, of a ${owner.noun} that has several.`,
    keywords: 'raw code gist',
    uses: [owner.named('content').id, ...owner.usesOf('file_content')],
    savedBy: save,
  });
  const readFirst = contentAction({
    ...owner.named('content'),
    uses: owner.usesOf('content'),
    description: `Read the code or text of a ${owner.noun}.`,
    keywords: 'raw show gist paste',
    route: `GET ${snippet}/raw`,
    params,
    savedBy: save,
  });

  const read: Action = {
    ...readFirst,
    // GitLab gives the first file, with no sign that there are more.
    async run(input, call) {
      const content = await readFirst.run(input, call);
      const stored = await ifReadable(call, (gitlab) => gitlab.get<Snippet>(fillPath(snippet, input)));
      const [first, ...others] = stored?.files?.map(({ path }) => path) ?? [];
      if (others.length > 0)
        call.note(`This is its first file. ${readFile.id} reads the others: ${listed(others.map(quote), 10)}.`);
      return { file_name: first, ...content };
    },
  };
  return [read, readFile, save];
}
