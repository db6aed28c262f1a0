import { type Action, fields, type Params, rest, text } from '../../core/action/index.js';
import { templateGetter } from './template-getter.js';

export const templateRow = fields('key name');

interface TemplateFamily {
  /** As in the ids: `template.<name>_list`. */
  readonly name: string;
  /** Its segment in GitLab's routes. */
  readonly collection: string;
  readonly noun: string;
  readonly exampleKey: string;
  readonly filters?: Params;
  /** Values that GitLab writes into the text. */
  readonly placeholders?: Params;
}

/** One kind of the file templates that come with GitLab. */
export function templateActions({
  name,
  collection,
  noun,
  exampleKey,
  filters,
  placeholders,
}: TemplateFamily): Action[] {
  return [
    rest({
      id: `template.${name}_list`,
      tool: `gitlab_list_${name}_templates`,
      kind: 'read',
      description: `List the ${noun} templates that come with GitLab.`,
      keywords: 'available starter boilerplate',
      route: `GET /templates/${collection}`,
      reach: 'open',
      params: { ...filters },
      list: 'templates',
      show: templateRow,
    }),
    templateGetter({
      id: `template.${name}_get`,
      tool: `gitlab_get_${name}_template`,
      description: `Get the text of one ${noun} template.`,
      keywords: 'starter boilerplate example',
      route: `GET /templates/${collection}/:key`,
      reach: 'open',
      params: { key: text(`As listed, such as ${exampleKey}`).required(), ...placeholders },
      projectType: collection,
    }),
  ];
}
