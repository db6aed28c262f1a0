import { type Action, fields, flag, rest, text } from '../../core/action/index.js';
import { requiredId } from '../params/id.js';
import { type Account, namesIn, OTHER, OWN } from './account.js';

const emailView = fields('id email confirmed_at');

function actionsOf(account: Account): Action[] {
  const { whose, route, params, needs } = account;
  return [
    rest({
      ...namesIn(account, 'emails'),
      kind: 'read',
      description: `List ${whose} email addresses.`,
      needs,
      route: `GET ${route}/emails`,
      params,
      list: 'emails',
      show: emailView,
    }),
    rest({
      ...namesIn(account, 'add_email'),
      kind: 'write',
      description: `Add a secondary email address to ${whose} account.`,
      needs,
      route: `POST ${route}/emails`,
      params: {
        ...params,
        email: text()
          .required()
          .confirming(() => "add an address through which the account's password can be reset"),
        ...(account === OTHER && { skip_confirmation: flag('Take it as verified') }),
      },
      show: emailView,
    }),
    rest({
      ...namesIn(account, 'delete_email'),
      kind: 'destructive',
      description: `Delete one of ${whose} secondary email addresses.`,
      keywords: 'remove',
      needs,
      route: `DELETE ${route}/emails/:email_id`,
      params: { ...params, email_id: requiredId },
      explain: { 500: () => 'GitLab answers so for the primary address, which cannot be deleted.' },
    }),
  ];
}

export const emailActions = [
  ...actionsOf(OWN),
  ...actionsOf(OTHER),
  rest({
    ...namesIn(OWN, 'get_email'),
    kind: 'read',
    description: 'Get one of your own email addresses, and when it was verified.',
    route: 'GET /user/emails/:email_id',
    params: { email_id: requiredId },
    show: emailView,
  }),
];
