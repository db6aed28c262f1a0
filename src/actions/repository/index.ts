import { withoutTopic } from '../../core/action/index.js';
import { commitFeedback } from './commit-feedback.js';
import { commits } from './commits.js';
import { contents } from './contents.js';
import { diffs } from './diffs.js';
import discussions from './discussions.js';
import { files } from './files.js';

export default withoutTopic([...contents, ...files, ...commits, ...diffs, ...commitFeedback, ...discussions]);
