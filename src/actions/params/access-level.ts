import { integer, ROLES } from '../../core/action/index.js';

const MEMBER_ROLES = Object.fromEntries(Object.entries(ROLES).filter(([, level]) => level <= ROLES.owner));

export const accessLevel = integer(
  'Name or number: 10 guest, 15 planner, 20 reporter, 30 developer, 40 maintainer, 50 owner',
)
  .forExample(ROLES.developer)
  .named({ ...MEMBER_ROLES, minimal_access: ROLES.minimal })
  .needing({ version: '17.7' }, [ROLES.planner])
  .needing({ version: '18.11' }, [ROLES.security_manager]);
