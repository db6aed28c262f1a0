// For `nest build` and `nest start`, which copy the view's module as an asset.
import { buildView } from './view.js';

await buildView();
