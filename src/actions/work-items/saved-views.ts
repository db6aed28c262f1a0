// Saved views: a list's filters and order, kept under a name.
import {
  type Call,
  camelCase,
  fields,
  flag,
  freeForm,
  globalId,
  graphql,
  graphqlGet,
  inNamespace,
  isObject,
  type JsonObject,
  objectId,
  text,
} from '../../core/action/index.js';
import { named, WORK_ITEM } from './kinds.js';
import { itemSort } from './lists.js';

const MODEL = 'WorkItems::SavedViews::SavedView';
const VIEWS = 'namespace(fullPath: $namespace_path).savedViews';

/** The filters that take global ids. */
const MODELS: Readonly<Record<string, string>> = {
  parentIds: 'WorkItem',
  iterationId: 'Iteration',
  iterationCadenceId: 'Iterations::Cadence',
};

/** Takes the names and numbers of issue.work_item_list, as well as what GitLab itself shows. */
function asGitLabHasIt(value: unknown, name = ''): unknown {
  if (Array.isArray(value)) return value.map((item) => asGitLabHasIt(item, name));
  if (isObject(value))
    return Object.fromEntries(
      Object.entries(value).map(([key, each]) => [camelCase(key), asGitLabHasIt(each, camelCase(key))]),
    );
  const isNumber = typeof value === 'number' || (typeof value === 'string' && /^\d+$/.test(value));
  if (!isNumber) return value;
  return Object.hasOwn(MODELS, name) ? globalId(MODELS[name]!, value) : String(value);
}

const about = (name: string, keywords: string): ReturnType<typeof named> => ({
  ...named({ ...WORK_ITEM, keywords: 'search filter bookmark' }, `saved_view_${name}`, keywords),
  needs: { version: '18.7' },
});

const namespace_path = inNamespace.full_path;
const saved_view_id = objectId(MODEL).required().sentAs('id');
const ofView = {
  saved_view_id,
  namespace_path: namespace_path.optional().described('Needed only under --allowed-projects').notSent(),
};

const settings = {
  description: text().keepingEmpty(),
  filters: freeForm('As for issue.work_item_list, such as {"label_name": ["bug"]}; replaces all').encoded(
    asGitLabHasIt,
  ),
  display_settings: freeForm('viewMode, hiddenMetadataKeys, collapsedGroups, visibleGroups, groupOrder; replaces all'),
};

/** GitLab resolves `filters` only once in a request, so no list can have them. */
const rowView = fields('id name description private sort');

/** Finding it in its namespace shows where it is. */
async function locate(input: { namespace_path?: string; saved_view_id: string }, call: Call): Promise<JsonObject> {
  const values = { namespace_path: input.namespace_path, id: globalId(MODEL, input.saved_view_id) };
  if (input.namespace_path !== undefined) await graphqlGet(call, `${VIEWS}.nodes`, values, fields('id'));
  return {};
}

export const savedViewActions = [
  graphql({
    ...about('list', ''),
    kind: 'read',
    description: 'List the saved views of work items in a project or group.',
    query: VIEWS,
    params: { namespace_path, search: text(), subscribed_only: flag() },
    list: 'saved_views',
    show: rowView,
  }),
  graphql({
    ...about('get', 'read show'),
    kind: 'read',
    description: 'Get a saved view of work items, with its filters and display settings.',
    query: `${VIEWS}.nodes`,
    params: { namespace_path, saved_view_id },
    show: [...rowView, ...fields('filters filter_warnings.field filter_warnings.message display_settings share_url')],
  }),
  graphql({
    ...about('create', 'new save'),
    kind: 'write',
    description: 'Save a view of work items: a set of filters and an order, under a name.',
    mutation: 'workItemSavedViewCreate.savedView',
    params: {
      namespace_path,
      name: text().required(),
      sort: itemSort,
      ...settings,
      is_private: flag('Default true').sentAs('private'),
    },
    prepare: ({ sort = 'CREATED_DESC', filters = {}, display_settings = {} }) => ({ sort, filters, display_settings }),
    show: rowView,
  }),
  graphql({
    ...about('update', 'edit rename share'),
    kind: 'write',
    description: "Change a saved view's name, filters, order or privacy.",
    mutation: 'workItemSavedViewUpdate.savedView',
    params: {
      ...ofView,
      name: text(),
      sort: itemSort,
      ...settings,
      is_private: flag('true also unsubscribes everyone else')
        .sentAs('private')
        .confirming((isPrivate) => !isPrivate && 'show the view to all who can see its project or group'),
    },
    atLeastOne: [['name', 'sort', ...Object.keys(settings), 'is_private']],
    prepare: locate,
    show: rowView,
  }),
  graphql({
    ...about('delete', 'remove'),
    kind: 'destructive',
    description: 'Delete a saved view of work items, for all who use it.',
    mutation: 'workItemSavedViewDelete',
    params: ofView,
    prepare: locate,
  }),
  graphql({
    ...about('subscribe', 'follow pin'),
    kind: 'write',
    description: 'Add a saved view of work items to your own tabs.',
    mutation: 'workItemSavedViewSubscribe',
    params: ofView,
    prepare: locate,
  }),
  graphql({
    ...about('unsubscribe', 'unfollow unpin'),
    kind: 'write',
    description: 'Take a saved view of work items off your own tabs.',
    mutation: 'workItemSavedViewUnsubscribe',
    params: ofView,
    prepare: locate,
  }),
];
