// The declarations in src/, for scripts.
import { importSource } from '../import-source.js';

export const source = await importSource(`
  export { DOMAINS } from './domains.js';
  export { metaToolOf } from './core/action/action.js';
  export { Catalog } from './core/action/catalog.js';
  export { describeRequirement } from './core/gitlab/edition.js';
  export { namesInPath } from './core/gitlab/path.js';
  export { inputSchema } from './core/action/input/schema.js';
  export { ActionIndex } from './search/action-index.js';
  export { choose } from './search/choice.js';
  export { indexData } from './search/index-data.js';
  export { outlinesOf } from './search/outlines.js';
  export { weigh } from './search/evidence.js';
  export { PATTERNS } from './search/rewriting.js';
  export { stemmed } from './search/words.js';
  export { DOUBT, RANKING } from './search/weights.js';`);

export const catalog = new source.Catalog(source.DOMAINS, { toolPrefix: 'gitlab' });

export const actions = (await catalog.all()).sort((a, b) => (a.id < b.id ? -1 : 1));
