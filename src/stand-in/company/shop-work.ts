/** The branches and merge requests of platform/shop. */
import { branchTip, idOf, shaOf } from '../git.js';
import type { Json } from '../json.js';
import { mergedFiles, takeDiff } from '../merging.js';
import type { CommitRecord, MergeRequestRecord, NoteRecord } from '../records.js';
import { daysAgo } from '../days.js';
import type { ProjectRecord, UserRecord } from '../state.js';
import { reviewFor } from '../threads.js';
import { commitOn, type FileChanges } from './commits.js';
import { STAFF } from './people.js';
import { MILESTONES } from './planning.js';
import { COUPONS, FIRST_FILES, SHIPPING_FILES } from './shop-files.js';

const { demo, reviewer, maintainer, backend, frontend, bot } = STAFF;

interface Proposal {
  iid: number;
  title: string;
  branch: string;
  by: UserRecord;
  /** Since its last change, which for a merged one is the merge. */
  days: number;
  changes: FileChanges;
  more?: Json;
}

const main = (shop: ProjectRecord): CommitRecord => branchTip(shop, 'main') as CommitRecord;

export function propose(
  shop: ProjectRecord,
  { iid, title, branch, by, days, changes, more }: Proposal,
): MergeRequestRecord {
  const head = commitOn(shop, branch, main(shop), {
    name: branch,
    title: title.replace('Draft: ', ''),
    by,
    days: days + 0.2,
    changes,
  });
  const mr = {
    ...{ id: 3000 + iid, iid, project_id: shop.id, title, description: '', state: 'opened', labels: [], author: by },
    ...{
      source_branch: branch,
      target_branch: 'main',
      sha: idOf(head),
      draft: title.startsWith('Draft'),
      squash: false,
    },
    ...{ reviewers: [by === reviewer ? demo : reviewer], created_at: daysAgo(days + 2), updated_at: daysAgo(days) },
    ...more,
  };
  shop.mergeRequests.push(mr);
  takeDiff(shop, mr, main(shop), head);
  return mr;
}

function land(shop: ProjectRecord, proposal: Proposal, labels: string[]): void {
  const { iid, branch, days } = proposal;
  const [mr, head] = [propose(shop, proposal), branchTip(shop, branch) as CommitRecord];
  const files = mergedFiles(shop, main(shop), head);
  const title = `Merge branch '${branch}' into 'main'`;
  const commit = commitOn(shop, 'main', main(shop), { name: `merge-${iid}`, title, by: maintainer, days });
  Object.assign(commit, { files, body: mr.title, parents: [...commit.parents, head.name] });
  Object.assign(mr, {
    state: 'merged',
    labels,
    merged_at: commit.date,
    merge_user: { id: maintainer.id, username: maintainer.username },
    merge_commit_sha: idOf(commit),
  });
  reviewFor(shop, mr).approvers.push(reviewer.id);
  // One is left behind, to be cleaned up.
  if (branch !== 'search-case') shop.branches = shop.branches.filter((name) => name !== branch);
}

function release(shop: ProjectRecord, version: string, days: number, description: string, changes: FileChanges): void {
  const name = `v${version}`;
  commitOn(shop, 'main', branchTip(shop, 'main'), { name, title: `Release ${version}`, by: maintainer, days, changes });
  shop.tags.push({ name, message: '' });
  shop.releases.push({ tag_name: name, name: `Shop ${version}`, description, created_at: daysAgo(days), links: [] });
}

const THREADS: [line: number, by: UserRecord, body: string][] = [
  [3, reviewer, 'Should a code match whatever its case? Customers will type it in lower case.'],
  [4, maintainer, 'This puts what the customer typed into the SQL. Please pass it as a parameter.'],
  [6, reviewer, 'An expired coupon is ignored without a word. Can we tell the customer why?'],
  [7, reviewer, 'Left over from debugging?\n\n```suggestion:-0+0\n```'],
  [
    8,
    maintainer,
    'This can give fractions of a cent.\n\n```suggestion:-0+0\n  const discount = Math.round(total * coupon.percent) / 100;\n```',
  ],
  [9, reviewer, 'The use is counted before the payment. What happens if the card is declined?'],
];

function discuss(shop: ProjectRecord, mr: MergeRequestRecord): void {
  const place = { ...mr.diff_refs, position_type: 'text', old_path: 'src/coupons.ts', new_path: 'src/coupons.ts' };
  const note = (id: number, { id: user, username }: UserRecord, body: string, more: Json): NoteRecord => ({
    ...{ id, body, author: { id: user, username }, created_at: daysAgo(2 - (id - 3400) / 100), system: false },
    ...{ resolvable: true, resolved: false, ...more },
  });
  const threads = [
    [
      note(3400, reviewer, 'Is there an issue for this?', { resolved: true }),
      note(3401, demo, 'Yes, #108.', { resolved: true }),
    ],
    ...THREADS.map(([new_line, by, body], index) => [
      note(3402 + index, by, body, { position: { ...place, old_line: null, new_line } }),
    ]),
  ];
  reviewFor(shop, mr).discussions = threads.map((notes) => ({ id: shaOf(String(notes[0]?.id)), notes }));
}

export function addWork(shop: ProjectRecord): void {
  Object.assign(shop, { branches: [], tags: [], history: [], mergeRequests: [] });
  const sprint = { milestone_id: MILESTONES.running };
  release(shop, '2.2.0', 400, 'Pay by card.', FIRST_FILES);
  release(shop, '2.3.0', 40, 'Sessions last an hour.', {
    'package.json': ['2.2.0', '2.3.0'],
    'config/shop.yml': ['session_minutes: 30', 'session_minutes: 60'],
    'CHANGELOG.md': ['## 2.2.0', '## 2.3.0\n\n- Sessions last an hour.\n\n## 2.2.0'],
  });

  // It changes the line that !2 changes later, and so conflicts.
  propose(shop, {
    ...{ iid: 5, title: 'Move prices to integer cents', branch: 'cents', by: demo, days: 16 },
    changes: {
      'src/tax.ts': ['TAX_RATE * 100) / 100', 'TAX_RATE)'],
      'src/cart.ts': ['price: number;', 'price: number; // In cents.'],
    },
  });
  land(
    shop,
    {
      ...{ iid: 1, title: 'Add gift cards', branch: 'gift-cards', by: demo, days: 12 },
      changes: {
        'src/gift-cards.ts':
          'export const redeem = (balance: number, total: number) => Math.max(0, total - balance);\n',
      },
    },
    ['feature'],
  );
  commitOn(shop, 'main', main(shop), {
    name: 'readme',
    title: 'Correct the port in the README',
    by: demo,
    days: 10,
    changes: { 'README.md': ['8080', '3000'] },
  });
  land(
    shop,
    {
      ...{ iid: 2, title: 'Round tax per line, not per order', branch: 'tax-rounding', by: demo, days: 8 },
      changes: {
        'src/tax.ts': [
          'Math.round(subtotal(lines) * TAX_RATE * 100) / 100',
          'lines.reduce((sum, line) => sum + Math.round(subtotal([line]) * TAX_RATE * 100), 0) / 100',
        ],
      },
    },
    ['bug'],
  );
  land(
    shop,
    {
      ...{
        iid: 6,
        title: 'Ignore case in search',
        branch: 'search-case',
        by: frontend,
        days: 5,
        more: { ...sprint, description: 'Closes #109' },
      },
      changes: { 'src/search.ts': ['name.includes(term)', 'name.toLowerCase().includes(term.toLowerCase())'] },
    },
    ['bug', 'area::search'],
  );
  land(
    shop,
    {
      ...{
        iid: 7,
        title: 'Say why a payment failed',
        branch: 'payment-errors',
        by: backend,
        days: 4,
        more: { ...sprint, description: 'Closes #110' },
      },
      changes: { 'src/payments.ts': ["'The payment failed'", '`The payment failed: ${await reply.text()}`'] },
    },
    ['feature', 'area::payments'],
  );

  const dates = propose(shop, {
    ...{ iid: 4, title: 'Show delivery dates at checkout', branch: 'delivery-dates', by: reviewer, days: 3 },
    changes: {
      'src/checkout.ts': ['{ total, receipt }', '{ total, receipt, arrives: new Date(Date.now() + 3 * 86_400_000) }'],
    },
    more: { ...sprint, labels: ['feature'], description: 'Three days from the order.\n\nCloses #111' },
  });
  reviewFor(shop, dates).rule = { name: 'Checkout owners', required: 1, eligible: [demo.id, maintainer.id] };
  discuss(
    shop,
    propose(shop, {
      ...{
        iid: 8,
        title: 'Add coupon codes',
        branch: 'coupons',
        by: demo,
        days: 2,
        changes: { 'src/coupons.ts': COUPONS },
      },
      more: {
        ...sprint,
        labels: ['feature'],
        reviewers: [reviewer, maintainer],
        description: 'A code takes a percentage off.\n\nCloses #108',
      },
    }),
  );
  propose(shop, {
    ...{ iid: 9, title: 'Draft: Add a wish list', branch: 'wish-list', by: frontend, days: 2 },
    changes: { 'src/wish-list.ts': '// TODO: keep it per user.\nexport const wishes = new Set<string>();\n' },
    more: { labels: ['feature'], reviewers: [] },
  });
  const update = propose(shop, {
    ...{ iid: 10, title: 'Update fastify to 5.2.1', branch: 'update-fastify', by: bot, days: 1 },
    ...{ changes: { 'package.json': ['5.2.0', '5.2.1'] }, more: { labels: ['dependencies'], assignees: [maintainer] } },
  });
  reviewFor(shop, update).approvers.push(reviewer.id);
  propose(shop, {
    ...{ iid: 3, title: 'Keep the cart after sign-in', branch: 'keep-cart', by: demo, days: 1 },
    changes: {
      'src/cart.ts': ['carts.get(session.id)', 'carts.get(session.userId ?? session.id) ?? carts.get(session.id)'],
    },
    more: { ...sprint, labels: ['bug'], description: 'Closes #1' },
  });
  commitOn(shop, 'free-shipping', main(shop), {
    name: 'free-shipping',
    title: 'Ship large orders for free',
    by: demo,
    days: 0.1,
    changes: SHIPPING_FILES,
  });
}
