import { fields, flag, globalId, graphql, list, objectId, text } from '../../core/action/index.js';
import { username, userParam } from '../params/lookups.js';
import { achievementId, findAchievement, ofGroup, oneAchievement } from './achievements.js';

const ONE_ACHIEVEMENT = 'namespace(fullPath: $full_path).achievements(ids: $achievement_id).nodes';

const awardId = objectId(
  'Achievements::UserAchievement',
  'From achievement.recipients or achievement.user_list',
).required();
/** GitLab 18.7 lacks it and 19.3 has it. Between them it is sent, since GraphQL refuses what it does not know. */
const award_message = text('At most 200 characters').needing({ version: '18.8' });

const show = fields(`id achievement.id achievement.name user.username awarded_by_user.username created_at revoked_at
  show_on_profile@17.3 award_message@19.3`);

export const awardActions = [
  graphql({
    id: 'achievement.award',
    kind: 'write',
    needs: { role: 'Maintainer' },
    description: 'Award an achievement to a user, who gets an email. Each call awards it once more.',
    keywords: 'give grant badge recognize thank',
    mutation: 'achievementsAward.userAchievement',
    params: {
      ...oneAchievement,
      user_id: userParam.required().encoded((id) => globalId('User', id)),
      award_message,
    },
    prepare: (input, call) => findAchievement(input, call),
    show,
  }),
  graphql({
    id: 'achievement.revoke',
    kind: 'destructive',
    needs: { role: 'Maintainer' },
    description: "Revoke a user's award of an achievement. GitLab keeps a record of it.",
    keywords: 'take back badge',
    mutation: 'achievementsRevoke.userAchievement',
    params: { user_achievement_id: awardId },
    show,
  }),
  graphql({
    id: 'achievement.recipients',
    kind: 'read',
    description: 'List the awards of one achievement: who got it, when and from whom.',
    keywords: 'earned holders',
    query: `${ONE_ACHIEVEMENT}.userAchievements`,
    params: { ...ofGroup, achievement_id: achievementId },
    prepare: (input, call) => findAchievement(input, call),
    list: 'user_achievements',
    counted: true,
    show: show.filter((name) => !name.startsWith('achievement.')),
  }),
  graphql({
    id: 'achievement.unique_users',
    kind: 'read',
    needs: { version: '18.6' },
    description: 'List the users who have an achievement, each once however often it was awarded.',
    query: `${ONE_ACHIEVEMENT}.uniqueUsers`,
    params: { ...ofGroup, achievement_id: achievementId },
    prepare: (input, call) => findAchievement(input, call),
    list: 'users',
    counted: true,
    show: fields('id username name'),
  }),
  graphql({
    id: 'achievement.user_list',
    kind: 'read',
    description: 'List the achievements that a user has been awarded.',
    keywords: 'profile badges earned',
    query: 'user(username: $username).userAchievements',
    params: {
      username: username().required(),
      include_hidden: flag('Also those not on their profile, if they are yours or you award them').needing({
        version: '17.3',
      }),
    },
    list: 'user_achievements',
    counted: true,
    show: [...show.filter((name) => name !== 'user.username'), 'achievement.namespace.full_path'],
    more: fields('priority@16.5 achievement.description'),
  }),
  graphql({
    id: 'achievement.user_achievement_update',
    kind: 'write',
    needs: { version: '17.3' },
    description:
      'Show or hide one of your awarded achievements on your profile, or change the message of one that you award.',
    keywords: 'accept badge',
    mutation: 'userAchievementsUpdate.userAchievement',
    params: { user_achievement_id: awardId, show_on_profile: flag(), award_message },
    atLeastOne: [['show_on_profile', 'award_message']],
    show,
  }),
  graphql({
    id: 'achievement.user_achievement_reorder',
    kind: 'write',
    needs: { version: '16.5' },
    description: 'Reorder the achievements on your profile. Those left out lose their place, and come last.',
    keywords: 'priority sort badges',
    mutation: 'userAchievementPrioritiesUpdate.userAchievements',
    params: { user_achievement_ids: list(awardId, 'First to last').required() },
    list: 'user_achievements',
    show: fields('id achievement.name priority'),
  }),
  graphql({
    id: 'achievement.user_achievement_delete',
    kind: 'destructive',
    needs: { role: 'Owner' },
    description: "Delete a user's award of an achievement, leaving no record. To keep one, use achievement.revoke.",
    mutation: 'userAchievementsDelete',
    params: { user_achievement_id: awardId },
  }),
];
