// Who may do what with a protected branch or tag.
import { integer, type Range, type View } from '../../core/action/index.js';
import { userFor } from './lookups.js';

const LEVELS: Range = { minimum: 0, maximum: 60 };

const NAMES = {
  'no one': 0,
  developer: 30,
  developers: 30,
  maintainer: 40,
  maintainers: 40,
  admin: 60,
  admins: 60,
};

export const protectionLevel = integer(
  'Name or number: 0 no one, 30 developers, 40 maintainers (default), 60 admins',
  LEVELS,
).named(NAMES);

/** One entry of an `allowed_to_…` list. */
export const grantee = {
  access_level: integer(undefined, LEVELS).named(NAMES),
  user: userFor('user_id'),
  user_id: integer(),
  group_id: integer(),
};

export function protectionView(...rights: string[]): View {
  return rights.map((right) => `${right}_access_levels.access_level_description`);
}
