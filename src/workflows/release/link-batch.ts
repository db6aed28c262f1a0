import { ActionError, defineAction, list, object, pickFields } from '../../core/action/index.js';
import { createLink } from '../../actions/release/links.js';
import { inRelease, newLink } from '../../actions/release/params.js';
import { linkRow } from '../../actions/entities/release.js';
import { takePublishingTurn } from '../take-turn.js';
import { addLinks } from './add-links.js';

const createLinks = defineAction({
  id: 'release.link_create_batch',
  kind: 'write',
  description: 'Add several URLs to a release as asset links.',
  keywords: 'attach many multiple bulk all',
  steps: { createLink },
  params: { ...inRelease, links: list(object(newLink)).required() },
  async run(input, call, steps) {
    if (input.links.length === 0) throw new ActionError('input', 'links is empty. Give at least one.');
    await takePublishingTurn(call, input);
    return { links: pickFields(await addLinks(call, steps.createLink, input, input.links), linkRow) };
  },
});

export default [createLinks];
