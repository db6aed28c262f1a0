// The demo's company, far away. Prints its address and token.
// POST /begin starts a job on a new company. POST /end gives the job's requests, and takes the distance away.
import { commitOn } from '../../src/stand-in/company/commits.js';
import { STAFF } from '../../src/stand-in/company/people.js';
import { propose } from '../../src/stand-in/company/shop-work.js';
import { branchTip } from '../../src/stand-in/git.js';
import { startStandIn } from '../../src/stand-in/index.js';
import { LONG_FILE, PROPOSAL } from '../jobs/inputs.js';
import { Link } from '../jobs/link.js';

const gitlab = await startStandIn({ demo: true });

/** Only for the job that needs them, since they would change the answers of the others. */
function addInputs(job: unknown): void {
  const shop = gitlab.state.projects.find(({ path }) => path === 'shop')!;
  const by = STAFF.backend;
  if (job === 'Review a merge request')
    propose(shop, { iid: PROPOSAL.iid, title: 'Add refunds', branch: 'refunds', by, days: 1, changes: PROPOSAL.files });
  if (job === 'Edit one word of 2,000 lines') {
    const changes = { [LONG_FILE.path]: LONG_FILE.text };
    commitOn(shop, 'main', branchTip(shop, 'main'), { name: 'texts', title: 'Add the texts', by, days: 1, changes });
  }
}

function awaitJob(): void {
  gitlab.forget();
  gitlab.on('POST', '/begin', ({ query }) => {
    gitlab.reset();
    addInputs(query.job);
    const link = new Link();
    gitlab.on('*', '*', (request, usual) => link.pass(request, usual));
    gitlab.on('POST', '/end', () => {
      awaitJob();
      return { json: link.exchanges };
    });
    return { json: {} };
  });
}

awaitJob();
console.log(JSON.stringify({ url: gitlab.url, token: gitlab.token }));
