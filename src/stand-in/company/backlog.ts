/** The issues of platform/shop: #3 to #47 are stale, #48 to #107 are bugs to triage, and the rest are the sprint's. */
import type { Json } from '../json.js';
import { dayAt, daysAgo } from '../days.js';
import type { ProjectRecord, UserRecord } from '../state.js';
import { tiesOf } from '../threads.js';
import { STAFF } from './people.js';
import { iteration, MILESTONES } from './planning.js';

const { demo, reviewer, maintainer, backend, frontend, tester, support } = STAFF;

const WISHES = [
  'Export % as CSV',
  'Add a dark theme to %',
  'Translate % into French',
  'Make % printable',
  'Add keyboard shortcuts to %',
];
const WISHED_FOR = [
  'the order history',
  'invoices',
  'the catalogue',
  'gift card balances',
  'saved addresses',
  'product reviews',
  'the returns list',
  'stock reports',
  'the price list',
];

const PAGES = ['Cart', 'Checkout', 'Payments', 'Search', 'Accounts', 'Orders'];
const FAULTS = [
  ['error 500 after a session expires', 'Leave the page open for an hour, then go on: the server answers 500.'],
  ['the page is blank on Safari', 'Nothing is drawn, and the console shows a syntax error. Other browsers are fine.'],
  ['a double click submits twice', 'Click the main button twice, quickly. Two requests are sent, and both succeed.'],
  ['prices show three decimals', 'With a reduced item, a price reads 12.345.'],
  ['the back button loses the input', 'Fill in the form, go on, and go back: every field is empty.'],
  ['takes over 10 seconds to load', 'It happens to customers with more than 200 orders.'],
  ['umlauts are garbled', 'A name with an umlaut comes back with question marks.'],
  ['the button is hidden on small screens', 'At 360 px the cookie banner covers it.'],
  ['a screen reader skips the errors', 'The messages are drawn but not announced.'],
  ['a typo in the heading', 'It says "Your detials".'],
];

const SPRINT: [title: string, assignee: UserRecord | undefined, weight: number, status: string][] = [
  ['Accept coupon codes', demo, 5, 'review'],
  ['Search misses products in another case', frontend, 1, 'closed'],
  ['Tell the customer why a payment failed', backend, 2, 'closed'],
  ['Show when an order will arrive', reviewer, 3, 'review'],
  ['Ship large orders for free', demo, 3, 'doing'],
  ['Pay by bank transfer', backend, 8, 'blocked'],
  ['Send the order confirmation to guests', backend, 3, 'doing'],
  ['Test checkout on small screens', tester, 2, 'closed'],
  ['Agree on the wording for guests', maintainer, 1, 'closed'],
  ['Let a guest create an account after paying', frontend, 5, 'open'],
  ['Make the card payment test reliable', undefined, 2, 'open'],
];

export function addBacklog(shop: ProjectRecord): void {
  const add = (title: string, author: UserRecord, age: number, idle: number, more: Json): void => {
    const iid = shop.issues.length + 1;
    shop.issues.push({
      ...{ id: 4000 + iid, iid, project_id: shop.id, title, description: '', state: 'opened', labels: [], author },
      ...{
        issue_type: 'issue',
        confidential: false,
        due_date: null,
        created_at: daysAgo(age),
        updated_at: daysAgo(idle),
      },
      ...more,
    });
  };
  const planned = { milestone_id: MILESTONES.running, iteration: iteration() };
  for (const issue of shop.issues) Object.assign(issue, planned, { weight: 3 });

  for (let n = 0; n < 45; n++) {
    const title = WISHES[n % 5]?.replace('%', WISHED_FOR[n % 9] ?? '') ?? '';
    add(title, n % 3 ? support : maintainer, 390 - n * 4, 380 - n * 4, {
      labels: ['idea'],
      description: 'A customer asked for this.',
    });
  }
  for (let n = 0; n < 60; n++) {
    const [fault, description] = FAULTS[(n + Math.floor(n / 30)) % 10] ?? [];
    add(`${PAGES[n % 6]}: ${fault}`, n % 4 ? support : tester, 25 - n / 3, 25 - n / 3, {
      labels: ['bug', 'needs-triage'],
      description,
    });
  }
  for (const [title, assignee, weight, status] of SPRINT) {
    const closed = { state: 'closed', closed_at: daysAgo(4) };
    add(title, maintainer, 7, 4, {
      ...{ ...planned, weight, assignees: assignee ? [assignee] : [], description: 'Agreed at the sprint planning.' },
      labels: ['feature', ...(['open', 'closed'].includes(status) ? [] : [`status::${status}`])],
      ...(status === 'closed' ? closed : { due_date: assignee === backend ? dayAt(5) : null }),
      health_status: status === 'blocked' ? 'at_risk' : 'on_track',
    });
  }
  const blocked = shop.issues.find(({ labels }) => labels.includes('status::blocked'));
  const body = "We are waiting for the bank's test account. They said next week.";
  const author = { id: backend.id, username: backend.username };
  if (blocked) tiesOf(shop, blocked).notes.push({ id: 3210, body, author, system: false, created_at: daysAgo(4) });
}
