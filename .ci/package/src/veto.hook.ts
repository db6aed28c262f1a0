import { ForbiddenException } from '@nestjs/common';
import type { CallHook } from 'nestjs-gitlab-mcp';

export const veto: CallHook = {
  around({ action }, proceed) {
    if (['merge_request.approve', 'tag.create'].includes(action.id)) throw new ForbiddenException(`No ${action.id}.`);
    return proceed();
  },
};
