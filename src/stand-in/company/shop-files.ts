/** The first files of platform/shop. */

export const FIRST_FILES = {
  'README.md': `# Shop

The web shop: catalogue, cart and checkout.

    npm ci
    npm start   # http://localhost:8080

Every change goes through a merge request. The wiki says how we release.
`,
  'CHANGELOG.md': '# Changelog\n\n## 2.2.0\n\n- Pay by card.\n',
  CODEOWNERS: '* @maintainer\n/src/checkout.ts @demo @reviewer\n',
  'package.json': `{
  "name": "shop",
  "version": "2.2.0",
  "type": "module",
  "scripts": { "start": "node dist/server.js", "build": "tsc", "lint": "eslint .", "test": "jest", "e2e": "playwright test" },
  "dependencies": {
    "fastify": "5.2.0"
  }
}
`,
  '.gitlab-ci.yml': `stages: [build, test, deploy]

default:
  image: node:22
  before_script: [npm ci]

build:
  stage: build
  script: [npm run build]

lint:
  script: [npm run lint]

unit:
  script: [npm test]
  artifacts:
    paths: [coverage/summary.txt]
    reports: { junit: reports/unit.xml }

e2e:
  script: [npm run e2e]
  artifacts:
    reports: { junit: reports/e2e.xml }

deploy:
  stage: deploy
  script: [scripts/deploy.sh production]
  environment: production
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
      when: manual
      allow_failure: true
`,
  'config/shop.yml': 'port: 3000\ncurrency: EUR\nsession_minutes: 30\npayment:\n  timeout_ms: 5000\n  retries: 3\n',
  'scripts/deploy.sh': '#!/bin/sh\nset -eu\nhelm upgrade --install shop ./chart --namespace "$1"\n',
  'src/cart.ts': `export interface Line {
  sku: string;
  price: number;
  quantity: number;
}

const carts = new Map<string, Line[]>();

export function cartOf(session: { id: string; userId?: string }): Line[] {
  return carts.get(session.id) ?? [];
}

export function subtotal(lines: Line[]): number {
  return lines.reduce((sum, line) => sum + line.price * line.quantity, 0);
}
`,
  'src/tax.ts': `import { type Line, subtotal } from './cart.js';

export const TAX_RATE = 0.19;

export function taxOn(lines: Line[]): number {
  return Math.round(subtotal(lines) * TAX_RATE * 100) / 100;
}
`,
  'src/checkout.ts': `import { type Line, subtotal } from './cart.js';
import { charge } from './payments.js';
import { taxOn } from './tax.js';

export async function checkout(lines: Line[], card: string) {
  // TODO: reserve the stock before the card is charged.
  const total = subtotal(lines) + taxOn(lines);
  const receipt = await charge(card, total);

  return { total, receipt };
}
`,
  'src/payments.ts': `export async function charge(card: string, amount: number): Promise<string> {
  const reply = await fetch('https://payments.example.com/charges', {
    method: 'POST',
    body: JSON.stringify({ card, amount }),
  });
  if (!reply.ok) throw new Error('The payment failed');
  return reply.text();
}
`,
  'src/search.ts': `export function search(names: string[], term: string): string[] {
  return names.filter((name) => name.includes(term));
}
`,
  'test/cart.test.ts': `import { subtotal } from '../src/cart.js';

test('adds up the lines', () => {
  expect(subtotal([{ sku: 'mug', price: 8, quantity: 2 }])).toBe(16);
});
`,
};

/** The test fails until the country is put in upper case. */
export const SHIPPING_FILES = {
  'src/shipping.ts': `const RATES: Record<string, { price: number; freeFrom: number }> = {
  DE: { price: 4.9, freeFrom: 50 },
  FR: { price: 7.9, freeFrom: 80 },
};

/** Addresses keep the country code as the customer typed it. */
export function shippingFor(country: string, total: number): number {
  const rate = RATES[country];
  return total >= rate.freeFrom ? 0 : rate.price;
}
`,
  'test/shipping.test.ts': `import { shippingFor } from '../src/shipping.js';

test('takes a country code in lower case', () => {
  expect(shippingFor('de', 50)).toBe(0);
});
`,
};

export const COUPONS = `import { db } from './db.js';

export async function applyCoupon(code: string, total: number) {
  const coupon = await db.query(\`SELECT * FROM coupons WHERE code = '\${code}'\`);
  if (!coupon) return total;
  if (coupon.expires < new Date()) return total;
  console.log('coupon', coupon);
  const discount = total * coupon.percent / 100;
  await db.query('UPDATE coupons SET uses = uses + 1 WHERE id = $1', [coupon.id]);
  return total - discount;
}
`;
