import { collection } from '../collection.js';
import { projectOf } from '../lookup.js';
import { flag, text } from '../route.js';

export const wikis = collection({
  at: '/projects/:id/wikis',
  owner: projectOf,
  noun: 'Wiki Page',
  keys: ['slug'],
  spelling: (slug) => slug.toLowerCase().replaceAll(' ', '-'),
  unique: ['slug', 400, { base: ['Duplicate page: A page with that title already exists'] }],
  read: 'with_content',
  create: 'title* content* format',
  update: 'title content format',
  remove: '',
  changes: (call, row) => ({ ...call.params, slug: text(call, 'title')?.replaceAll(' ', '-') ?? row.slug }),
  show(call, { slug, title, content, format = 'markdown' }) {
    const isList = call.request.method === 'GET' && !call.at.key;
    return { slug, title, format, content: isList && !flag(call, 'with_content') ? undefined : content };
  },
});
