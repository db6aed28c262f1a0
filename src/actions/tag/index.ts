import {
  choice,
  fields,
  inProject,
  integer,
  type JsonObject,
  list,
  object,
  rest,
  text,
} from '../../core/action/index.js';
import { requireFreeSince } from '../params/needs.js';
import { grantee, protectionLevel, protectionView } from '../params/protection.js';
import { direction } from '../params/sorting.js';
import { tagView } from '../entities/tag.js';

const inTag = { ...inProject, tag_name: text().required() };
const inRule = { ...inProject, tag_name: text('Name, or a wildcard such as v*').required() };

const ruleView = ['name', ...protectionView('create')];

/** The Community Edition drops these entries, and lets maintainers create the tag. */
const PREMIUM_ENTRY = { tier: 'Premium', instead: 'Use create_access_level.' } as const;

const creator = object({
  access_level: grantee.access_level.needing(PREMIUM_ENTRY),
  user: grantee.user.needing(PREMIUM_ENTRY),
  user_id: grantee.user_id.needing(PREMIUM_ENTRY),
  group_id: grantee.group_id.needing(PREMIUM_ENTRY),
  deploy_key_id: integer().needing({ version: '17.5' }),
});

export const createTag = rest({
  id: 'tag.create',
  everyday: true,
  kind: 'write',
  description: 'Create a Git tag on a branch or commit, without a release.',
  keywords: 'new version annotated',
  route: 'POST /projects/:project_id/repository/tags',
  params: { ...inTag, ref: text('Branch, tag or commit').required(), message: text('Makes it an annotated tag') },
  show: tagView,
});

export default [
  rest({
    id: 'tag.list',
    everyday: true,
    kind: 'read',
    description: "List a project's Git tags, the latest first.",
    keywords: 'versions latest',
    route: 'GET /projects/:project_id/repository/tags',
    params: {
      ...inProject,
      search: text('Part of the name; ^start or end$ anchors it'),
      order_by: choice(['name', 'updated', 'version']),
      sort: direction,
    },
    list: 'tags',
    show: fields('name protected commit.short_id commit.title commit.committed_date'),
  }),
  rest({
    id: 'tag.get',
    kind: 'read',
    description: 'Get one Git tag, with its message and commit.',
    keywords: 'points to',
    route: 'GET /projects/:project_id/repository/tags/:tag_name',
    params: inTag,
    show: tagView,
  }),
  createTag,
  rest({
    id: 'tag.delete',
    kind: 'destructive',
    description: 'Delete a Git tag, and with it any release of that tag.',
    keywords: 'wrong',
    route: 'DELETE /projects/:project_id/repository/tags/:tag_name',
    params: inTag,
  }),
  rest({
    id: 'tag.get_signature',
    kind: 'read',
    description: "Get a tag's X.509 signature and whether it is verified. An unsigned tag gives 404.",
    keywords: 'signed verify',
    route: 'GET /projects/:project_id/repository/tags/:tag_name/signature',
    params: inTag,
    reshape(signature: JsonObject | undefined, _input, call) {
      if (signature?.signature_type && !signature.verification_status)
        call.note("The tag is signed. GitLab's API tells whether a signature is verified only for X.509.");
      return signature;
    },
    show: fields('signature_type verification_status x509_certificate.subject x509_certificate.email'),
  }),
  rest({
    id: 'tag.list_protected',
    kind: 'read',
    description: "List a project's protected tags, with who may create them.",
    keywords: 'protection rules',
    route: 'GET /projects/:project_id/protected_tags',
    params: inProject,
    list: 'tags',
    show: ruleView,
  }),
  rest({
    id: 'tag.get_protected',
    kind: 'read',
    description: 'Get the protection of one tag or wildcard: who may create it.',
    keywords: 'rule',
    route: 'GET /projects/:project_id/protected_tags/:tag_name',
    params: inRule,
    show: ruleView,
  }),
  rest({
    id: 'tag.protect',
    kind: 'write',
    description: 'Protect a tag or wildcard, so that only some roles may create such tags.',
    keywords: 'lock restrict protection rule',
    route: 'POST /projects/:project_id/protected_tags',
    params: {
      ...inRule,
      tag_name: inRule.tag_name.sentAs('name'),
      create_access_level: protectionLevel,
      allowed_to_create: list(creator, 'Premium'),
    },
    async prepare({ allowed_to_create = [] }, call) {
      if (allowed_to_create.some((entry) => entry.deploy_key_id))
        await requireFreeSince(call, '18.10', 'deploy_key_id');
      return {};
    },
    explain: { 422: () => 'To change a rule that exists, remove it with tag.unprotect first.' },
    show: ruleView,
  }),
  rest({
    id: 'tag.unprotect',
    kind: 'destructive',
    description: "Remove a tag's protection. The tag stays.",
    keywords: 'unlock rule',
    route: 'DELETE /projects/:project_id/protected_tags/:tag_name',
    params: inRule,
  }),
];
