import {
  type Action,
  type ActionInfo,
  defineAction,
  type JsonObject,
  objectIn,
  type Params,
  type Route,
  text,
} from '../../core/action/index.js';
import { oneSource, sourceOf, sourceParams } from '../transfer/source.js';
import { sendForm, unconfirmedUpload } from '../transfer/upload.js';

interface AvatarUpload extends Pick<ActionInfo, 'id' | 'tool' | 'needs'> {
  /** As in "a project's". */
  readonly whose: string;
  readonly route: Route;
  readonly params: Params;
}

const filename = text("With its ending, such as logo.png. Default: the file's own name").notSent();

export function avatarUpload({ whose, route, params, ...named }: AvatarUpload): Action {
  const endpoint = { kind: 'write', route, params: { ...params, filename, ...sourceParams } } as const;
  return defineAction({
    ...named,
    ...endpoint,
    description: `Upload ${whose} avatar, in place of the present one: an image of at most 200 KiB.`,
    keywords: 'set change logo icon picture photo',
    rest: { route },
    exactlyOne: oneSource,
    async run(input, call) {
      const source = await sourceOf(call, input, { name: input.filename, nameParam: 'filename' });
      const { avatar_url } = objectIn<JsonObject>(
        await sendForm(call, endpoint, input, { source, fileField: 'avatar' }),
      );
      if (!avatar_url) throw unconfirmedUpload();
      return { avatar_url };
    },
  });
}
