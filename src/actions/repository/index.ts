import { commitFeedback } from './commit-feedback.js';
import { commits } from './commits.js';
import { contents } from './contents.js';
import { diffs } from './diffs.js';
import discussions from './discussions.js';
import { files } from './files.js';

export default [...contents, ...files, ...commits, ...diffs, ...commitFeedback, ...discussions];
