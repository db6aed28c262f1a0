import { integer } from '../../core/action/index.js';

const ROLES = { minimal: 5, guest: 10, planner: 15, reporter: 20, developer: 30, maintainer: 40, owner: 50 };

export const accessLevel = integer('10 guest, 15 planner, 20 reporter, 30 developer, 40 maintainer, 50 owner')
  .named(ROLES)
  .needing({ version: '17.7' }, [ROLES.planner]);
