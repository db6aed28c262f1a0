import { type Action, fields, integer, rest, text } from '../../core/action/index.js';
import type { Container } from './containers.js';

const rendered = fields('rendered_link_url rendered_image_url');
const badgeRow = fields('id name kind link_url image_url');
const badgeView = [...badgeRow, ...rendered];

const link_url = text('May hold %{project_path}, %{default_branch} and %{commit_sha}');
const image_url = text('Takes the same placeholders');
const urls = { link_url: link_url.required(), image_url: image_url.required() };
const changes = { link_url, image_url, name: text().keepingEmpty() };

export function badgeActions({ noun, route, params, managerRole }: Container): Action[] {
  const isGroup = noun === 'group';
  const needs = { role: managerRole } as const;
  const one = {
    params: { ...params, badge_id: integer().required() },
    ...(!isGroup && {
      explain: { 404: () => 'Check the project and the id. A badge of the kind "group" is found only in its group.' },
    }),
  };
  return [
    rest({
      id: `${noun}.badge_list`,
      tool: `gitlab_list_${noun}_badges`,
      kind: 'read',
      description: `List a ${noun}'s badges${isGroup ? '' : ", its groups' too"}.`,
      keywords: 'shields',
      route: `GET ${route}/badges`,
      params: { ...params, name: text('Exact name') },
      list: 'badges',
      show: badgeRow,
    }),
    rest({
      ...one,
      id: `${noun}.badge_get`,
      tool: `gitlab_get_${noun}_badge`,
      kind: 'read',
      description: `Get one badge of a ${noun}, with its placeholders filled in.`,
      route: `GET ${route}/badges/:badge_id`,
      show: badgeView,
    }),
    rest({
      id: `${noun}.badge_preview`,
      tool: `gitlab_preview_${noun}_badge`,
      kind: 'read',
      needs,
      description: `Preview a ${noun} badge's URLs with their placeholders filled in. Nothing is saved.`,
      keywords: 'render try',
      route: `GET ${route}/badges/render`,
      params: { ...params, ...urls },
      show: rendered,
    }),
    rest({
      id: `${noun}.badge_add`,
      tool: `gitlab_add_${noun}_badge`,
      kind: 'write',
      needs,
      description: `Add a badge, an image with a link, to ${isGroup ? 'every project of a group' : "a project's front page"}.`,
      keywords: 'create shield coverage',
      route: `POST ${route}/badges`,
      params: { ...params, ...urls, name: text() },
      show: badgeView,
    }),
    rest({
      ...one,
      id: `${noun}.badge_edit`,
      tool: `gitlab_edit_${noun}_badge`,
      kind: 'write',
      needs,
      description: `Change the link, image or name of a ${noun}'s badge.`,
      keywords: 'update',
      route: `PUT ${route}/badges/:badge_id`,
      params: { ...one.params, ...changes },
      atLeastOne: [Object.keys(changes)],
      show: badgeView,
    }),
    rest({
      ...one,
      id: `${noun}.badge_delete`,
      tool: `gitlab_delete_${noun}_badge`,
      kind: 'destructive',
      needs,
      description: `Delete a badge from a ${noun}.`,
      route: `DELETE ${route}/badges/:badge_id`,
    }),
  ];
}
