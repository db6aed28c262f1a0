import {
  ActionError,
  type Call,
  fields,
  graphql,
  inGroup,
  type InputOf,
  type JsonObject,
  list,
  type MutationForm,
  objectId,
  text,
} from '../../core/action/index.js';
import { rowIdOf, type RowKind, rowParam } from '../params/graphql-rows.js';
import { sourceOf, sourceParams } from '../transfer/source.js';
import { graphqlUpload, withUploadFrames } from '../transfer/upload.js';

const ACHIEVEMENT: RowKind = {
  noun: 'achievement',
  type: 'Achievements::Achievement',
  field: 'namespace(fullPath: $place).achievements',
  placeParam: 'full_path',
};

export const ofGroup = { full_path: inGroup.group_id };

export const achievementId = rowParam(ACHIEVEMENT);
export const oneAchievement = { achievement_id: achievementId, full_path: ofGroup.full_path.optional().notSent() };

export async function findAchievement(input: InputOf<typeof oneAchievement>, call: Call): Promise<JsonObject> {
  return { achievement_id: await rowIdOf(ACHIEVEMENT, input.achievement_id, input.full_path, call) };
}

const needs = { role: 'Maintainer' } as const;
const show = fields('id name description avatar_url');

const avatarParams = {
  avatar_file_path: sourceParams.file_path,
  avatar_content_base64: text('An image of at most 200 KiB, in place of avatar_file_path').notSent(),
  avatar_filename: text("With its ending, such as star.png. Default: the file's own name").notSent(),
};

const atMostOne = [['avatar_content_base64', 'avatar_file_path']];

async function withAvatar(input: InputOf<typeof avatarParams>, call: Call): Promise<MutationForm | undefined> {
  const { avatar_file_path: file_path, avatar_content_base64: content_base64, avatar_filename: name } = input;
  if ((file_path ?? content_base64 ?? name) === undefined) return undefined;
  if ((file_path ?? content_base64) === undefined)
    throw new ActionError('input', 'avatar_filename needs avatar_file_path or avatar_content_base64.');
  const source = await sourceOf(
    call,
    { file_path, content_base64 },
    { name, nameParam: 'avatar_filename', prefix: 'avatar_' },
  );
  return graphqlUpload(withUploadFrames(call, source), 'avatar');
}

export const achievementActions = [
  graphql({
    id: 'achievement.list',
    kind: 'read',
    description: "List a group's achievements: the badges that it can award to people.",
    query: 'namespace(fullPath: $full_path).achievements',
    params: { ...ofGroup, ids: list(objectId(ACHIEVEMENT.type)) },
    list: 'achievements',
    counted: true,
    show,
    more: fields('created_at updated_at'),
  }),
  graphql({
    id: 'achievement.create',
    kind: 'write',
    needs,
    description: 'Create an achievement in a group: a badge to award to people, with an optional image.',
    keywords: 'recognition trophy',
    mutation: 'achievementsCreate.achievement',
    params: { namespace_id: ofGroup.full_path, name: text().required(), description: text(), ...avatarParams },
    atMostOne,
    form: (input, call) => withAvatar(input, call),
    show,
  }),
  graphql({
    id: 'achievement.update',
    kind: 'write',
    needs,
    description: "Change an achievement's name, description or image.",
    mutation: 'achievementsUpdate.achievement',
    params: { ...oneAchievement, name: text(), description: text().keepingEmpty(), ...avatarParams },
    prepare: (input, call) => findAchievement(input, call),
    atLeastOne: [['name', 'description', 'avatar_content_base64', 'avatar_file_path']],
    atMostOne,
    form: (input, call) => withAvatar(input, call),
    show,
  }),
  graphql({
    id: 'achievement.delete',
    kind: 'destructive',
    needs,
    description: 'Delete an achievement, and with it every award of it.',
    mutation: 'achievementsDelete',
    params: oneAchievement,
    prepare: (input, call) => findAchievement(input, call),
  }),
];
