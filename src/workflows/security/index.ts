import { ULTIMATE } from '../../actions/params/needs.js';
import { defineAction, fullPathOf, inMergeRequest } from '../../core/action/index.js';
import { paceParams, waitFor } from '../wait/waiting.js';
import { SecurityReader, type SecurityState } from './read.js';
import { securityVerdict } from './verdict.js';

export default [
  defineAction({
    id: 'merge_request.security',
    tool: 'gitlab_mr_security',
    kind: 'read',
    needs: ULTIMATE,
    reach: 'owned',
    description:
      'Say which vulnerabilities a merge request adds and fixes, and which scans ran. Waits for them, with progress.',
    keywords: 'new introduced findings safe sast leaked secrets CVE widget',
    uses: ['merge_request.get', 'security_finding.list'],
    graphql: { query: 'project.mergeRequest.findingReportsComparer' },
    showsCiOutput: true,
    params: { ...inMergeRequest, ...paceParams },
    async run(input, call) {
      const iid = input.merge_request_iid;
      const path = await fullPathOf(call, 'project', input.project_id);
      const { state, facts } = await waitFor<SecurityState>(
        {
          actionId: 'merge_request.security',
          name: `the security report of !${iid}`,
          read: (gitlab) => new SecurityReader(call, gitlab, { path, iid }).read(),
          isSettled: ({ awaited }) => awaited === undefined,
          standing: ({ awaited }) => `is not final: ${awaited}`,
        },
        input,
        call,
      );
      return { ...(state ? securityVerdict(state) : { verdict: 'pending' }), ...facts };
    },
  }),
];
