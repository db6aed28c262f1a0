import { Readable } from 'node:stream';
import type { CustomFetch } from 'openid-client';
import { GitLabError } from '../../core/common/errors.js';
import type { ApiPath } from '../../core/gitlab/path.js';
import type { GitLab } from '../../core/ports/gitlab.js';

const SECRET_FIELD = /(token|secret|code|verifier)$/;

/** Posts the forms of `openid-client` through the GitLab port, so that they take the same proxy and certificates. */
export function oauthFetch(gitlab: GitLab, gitlabUrl: string): CustomFetch {
  return async (url, { body, signal = new AbortController().signal }) => {
    const fields = body as URLSearchParams;
    const form = Buffer.from(fields.toString());
    const upload = {
      contentType: 'application/x-www-form-urlencoded',
      length: form.length,
      open: () => Readable.from([form]),
    };
    try {
      const request = {
        method: 'POST',
        path: url.slice(gitlabUrl.length) as ApiPath,
        outsideApi: true,
        upload,
      } as const;
      const reply = await gitlab.request(request, { token: '', signal });
      return Response.json(reply.body ?? {}, { status: reply.status });
    } catch (error) {
      if (!(error instanceof GitLabError)) throw error;
      if (error.fault.code) return Response.json({ error: error.fault.code }, { status: error.fault.status });
      // A gateway's refusal may quote the form.
      for (const [name, value] of fields)
        if (SECRET_FIELD.test(name)) error.message = error.message.replaceAll(value, `[${name}]`);
      throw error;
    }
  };
}
