// GitLab's GraphQL schemas. They are not ours to ship: REFERENCE_DATA_DIR names the folder that holds gitlab/graphql/.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSchema, extendSchema, type GraphQLSchema, parse } from 'graphql';

const folder = join(process.env.REFERENCE_DATA_DIR ?? '../shared', 'gitlab/graphql');
const read = (file: string) => readFileSync(join(folder, file), 'utf8');
const TRUSTED = { assumeValid: true, noLocation: true };

export const hasSchemas = process.env.REFERENCE_DATA_DIR !== undefined || existsSync(folder);

/** What is newer than the schema, and experiments, which introspection leaves out. From GitLab's app/graphql. */
const EXPERIMENTS = `
  extend input AchievementsAwardInput { awardMessage: String }
  extend input UserAchievementsUpdateInput { awardMessage: String }
  extend type UserAchievement { awardMessage: String }
  extend input WorkItemBulkUpdateInput {
    assigneesWidget: WorkItemWidgetAssigneesInput
    milestoneWidget: WorkItemWidgetMilestoneInput
  }
  input WorkItemWidgetStatusInput { status: GlobalID }
  extend input WorkItemCreateInput { statusWidget: WorkItemWidgetStatusInput }
  extend input WorkItemUpdateInput { statusWidget: WorkItemWidgetStatusInput }
`;

/** The same for the arguments of fields, which no extension can add: type, field, argument and its type. */
const EXPERIMENTAL_ARGUMENTS = [
  ['Namespace', 'workItems', 'status', 'WorkItemWidgetStatusFilterInput'],
  ['Namespace', 'workItemTypes', 'onlyAvailable', 'Boolean'],
];

function once(load: () => GraphQLSchema) {
  let schema: GraphQLSchema;
  return () => (schema ??= load());
}

export const newestSchema = once(() => {
  const additions = parse(read('additions-19.5.graphql') + EXPERIMENTS);
  const schema = extendSchema(buildSchema(read('schema-18.7.graphql'), TRUSTED), additions, TRUSTED);
  for (const [owner, field, name, type] of EXPERIMENTAL_ARGUMENTS)
    (schema.getType(owner) as any).getFields()[field].args.push({ name, type: schema.getType(type) });
  return schema;
});

export const oldSchema = once(() => buildSchema(read('schema-16.3.graphql'), TRUSTED));

/** `Type.field`, `Type.field(argument)` and `Enum.VALUE` that only GitLab's ee/ folder defines. */
export const ENTERPRISE_ONLY: RegExp[] = [
  /^(Vulnerab|Security|PipelineSecurity|ScanProfile|Epic|Iteration|iteration|Compliance|ApprovalProjectRule|ExternalStatus)/,
  /^(ProjectTargetBranchRule|MemberRole|WorkItemStatus)/,
  /^WorkItemWidget(Definition)?(Color|CustomFields|HealthStatus|Iteration|Progress|Status|Vulnerabilities|Weight)/,
  /[.(](vulnerab|security|scanProfile|epic|iteration|healthStatus|weight|colorWidget|statusWidget|customField)/,
  /\.(targetBranchRules|projectTargetBranchRule\w+|promotedToEpicUrl|lifecycles|statuses|projectComponentUsages)$/,
  /^BranchRule\.(approvalRules|externalStatusChecks|isGroupLevel)$/,
  /^BranchProtection\.(unprotectAccessLevels|codeOwnerApprovalRequired|isGroupLevel|\w+Policy)$/,
  /^(Merge|Push)AccessLevel\.(user|group|memberRole)$/,
  /^WorkItemWidgetLinkedItems\.block/,
  /^WorkItemWidgetStartAndDueDate\w*\.(isFixed|\w+Sourcing\w+)$/,
  /^WorkItemRelatedLinkType\.BLOCK/,
  /^WorkItemSort\.(HEALTH_STATUS|WEIGHT|BLOCKING_ISSUES|STATUS)_/,
  /^IssueType\.(EPIC|OBJECTIVE|KEY_RESULT)$/,
  /^WorkItemSavedViewFilterInput\.status$|\.workItems\(status\)$/,
];
