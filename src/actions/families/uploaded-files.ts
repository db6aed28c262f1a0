import { type Action, type ActionInfo, fields, integer, rest, text } from '../../core/action/index.js';
import type { Container } from './containers.js';

type UploadNames = Record<'list' | 'delete' | 'deleteByLink', Pick<ActionInfo, 'id' | 'tool'>>;

export function uploadedFileActions({ noun, route, params }: Container, names: UploadNames): Action[] {
  const needs = { version: '17.2', role: 'Maintainer' } as const;
  const holders = noun === 'group' ? 'epics and wiki' : 'issues, merge requests and comments';
  const attachment = noun === 'group' ? "a group's uploaded attachment" : 'an uploaded attachment';
  return [
    rest({
      ...names.list,
      kind: 'read',
      needs,
      description: `List the files that were uploaded to a ${noun}'s ${holders}.`,
      keywords: 'attachments',
      route: `GET ${route}/uploads`,
      params,
      list: 'uploads',
      show: fields('id filename size created_at uploaded_by.username'),
    }),
    rest({
      ...names.delete,
      kind: 'destructive',
      needs,
      description: `Delete ${attachment}. Links to it stop working.`,
      route: `DELETE ${route}/uploads/:upload_id`,
      params: { ...params, upload_id: integer().required() },
    }),
    rest({
      ...names.deleteByLink,
      kind: 'destructive',
      needs: { ...needs, version: '17.4' },
      description: `Delete ${attachment} by the parts of its link, /uploads/<secret>/<filename>.`,
      route: `DELETE ${route}/uploads/:secret/:filename`,
      params: { ...params, secret: text('The 32 characters in its link').required(), filename: text().required() },
    }),
  ];
}
