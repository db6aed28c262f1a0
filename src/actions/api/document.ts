// A caller's GraphQL document. The parser is loaded with this file, at the first api.query.
import { type DocumentNode, GraphQLError, Kind, OperationTypeNode, parse, print, visit } from 'graphql';
import { ActionError } from '../../core/action/index.js';
import { isSecretName } from './secret-names.js';

/** GitLab itself takes 10,000 characters. */
const MAX_TOKENS = 2000;

/** A field with one of the second names is a secret in a query that has one of the first. */
const SECRETS_NEAR: readonly [near: RegExp, secret: RegExp][] = [
  [/variable|header|input|secret/i, /^value$/],
  [/hook|integration|destination|statusCheck/i, /^(url|\w+Url|config|\w*body)$/i],
  // What a scanner matched.
  [/vulnerabilit|finding/i, /^(details|evidence|assets|description(Html)?)$/],
];

export interface CheckedQuery {
  /** Printed anew, so that GitLab parses what was checked. */
  readonly query: string;
  /** The keys under which secret fields come back, which an alias may have changed. */
  readonly secretKeys: ReadonlySet<string>;
}

export function checkQuery(source: string): CheckedQuery {
  const document = parsed(source);
  const operations = document.definitions.filter((definition) => definition.kind === Kind.OPERATION_DEFINITION);
  if (operations.some(({ operation }) => operation !== OperationTypeNode.QUERY))
    throw new ActionError('refused', 'api.query only reads. For a change, search for its action.');
  if (operations.length !== 1) throw new ActionError('input', 'query must hold exactly one query.');

  const fields: { name: string; key: string }[] = [];
  visit(document, { Field: ({ name, alias }) => void fields.push({ name: name.value, key: (alias ?? name).value }) });
  const nearby = SECRETS_NEAR.filter(([near]) => fields.some(({ name }) => near.test(name)));
  const secrets = fields.filter(({ name }) => isSecretName(name) || nearby.some(([, secret]) => secret.test(name)));
  return { query: print(document), secretKeys: new Set(secrets.map(({ key }) => key)) };
}

function parsed(source: string): DocumentNode {
  try {
    return parse(source, { maxTokens: MAX_TOKENS });
  } catch (error) {
    if (!(error instanceof GraphQLError)) throw error;
    const [at] = error.locations ?? [];
    throw new ActionError('input', `${error.message}${at ? ` (line ${at.line}, column ${at.column} of query)` : ''}`);
  }
}
