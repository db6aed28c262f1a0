import { withoutTopic } from '../../core/action/index.js';
import { commitFeedback } from './commit-feedback.js';
import { commits } from './commits.js';
import { contents } from './contents.js';
import { diffs } from './diffs.js';
import discussions from './discussions.js';
import { files } from './files.js';
import { submodules } from './submodules.js';

export default withoutTopic([
  ...contents,
  ...files,
  ...submodules,
  ...commits,
  ...diffs,
  ...commitFeedback,
  ...discussions,
]);
