import { integer, ROLES } from '../../core/action/index.js';

const { admin: _, ...MEMBER_ROLES } = ROLES;

export const accessLevel = integer(
  'Name or number: 10 guest, 15 planner, 20 reporter, 30 developer, 40 maintainer, 50 owner',
)
  .named({ ...MEMBER_ROLES, minimal_access: ROLES.minimal })
  .needing({ version: '17.7' }, [ROLES.planner])
  .needing({ version: '18.11' }, [ROLES.security_manager]);
