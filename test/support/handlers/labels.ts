// After lib/api/helpers/label_helpers.rb and LabelsFinder, for the project 1 in the group 10.
import type { StandIn } from '../../../src/stand-in/index.js';

export function fakeLabels(gitlab: StandIn, labels: { id: number; name: string; is_project_label: boolean }[]) {
  gitlab.on('*', /^\/(projects|groups)\/[^/]+\/labels/, ({ method, path, query }) => {
    const [, owner, , , wanted] = path.split('/').map(decodeURIComponent);
    // Only a group's reads leave out its projects' labels.
    const visible = labels.filter((label) => owner === 'projects' || method !== 'GET' || !label.is_project_label);
    if (wanted === undefined) return { json: visible.filter(({ name }) => name.includes(`${query.search ?? ''}`)) };
    const label = visible.find(({ id }) => id === parseInt(wanted)) ?? visible.find(({ name }) => name === wanted);
    if (!label) return { status: 404, json: { message: '404 Label Not Found' } };
    if (method !== 'DELETE') return { json: label };
    labels.splice(labels.indexOf(label), 1);
    return { status: 204 };
  });
  return labels;
}
