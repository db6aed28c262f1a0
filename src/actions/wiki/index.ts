import { PROJECT } from '../families/containers.js';
import { wikiActions } from '../families/wiki.js';
import { uploadAttachment } from './attachment.js';

export default [
  ...wikiActions(PROJECT, {
    list: 'wiki.list',
    get: 'wiki.get',
    create: 'wiki.create',
    update: 'wiki.update',
    delete: 'wiki.delete',
  }),
  uploadAttachment,
];
