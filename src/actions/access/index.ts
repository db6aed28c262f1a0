import { withoutTopic } from '../../core/action/index.js';
import { deployKeyActions } from './deploy-keys.js';
import { deployTokenActions } from './deploy-tokens.js';
import { invitationActions } from './invitations.js';
import { accessRequestActions } from './requests.js';
import { accessTokenActions } from './tokens.js';

export default withoutTopic([
  ...accessTokenActions,
  ...deployTokenActions,
  ...deployKeyActions,
  ...accessRequestActions,
  ...invitationActions,
]);
