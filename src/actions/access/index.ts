import { withoutTopic } from '../../core/action/index.js';
import { accessTokenActions } from './tokens.js';

export default withoutTopic([...accessTokenActions]);
