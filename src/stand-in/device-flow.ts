// GitLab's device flow. Opening the link approves it, as the user who is signed in; `&deny=1` denies it.
import { randomBytes } from 'node:crypto';
import type { Instance } from './instance.js';
import type { Reply } from './reply.js';
import type { Application, Grant, State } from './state.js';

export const DEVICE_GRANT = 'urn:ietf:params:oauth:grant-type:device_code';

export function authorizeDevice({ state, url }: Instance, form: URLSearchParams, application?: Application): Reply {
  if (!application) return { status: 401, json: { error: 'invalid_client' } };
  const scopes = (form.get('scope') ?? '').split(' ');
  if (!scopes.every((scope) => application.scopes.includes(scope)))
    return { status: 400, json: { error: 'invalid_scope' } };
  const [device_code, user_code] = [randomBytes(32).toString('hex'), randomBytes(4).toString('hex').toUpperCase()];
  state.oauth.devices.set(device_code, { application: application.uid, scopes, user_code });
  const verification_uri = `${url}/oauth/device`;
  const verification_uri_complete = `${verification_uri}?user_code=${user_code}`;
  // GitLab's interval is 5 s.
  return {
    json: { device_code, user_code, verification_uri, verification_uri_complete, expires_in: 300, interval: 1 },
  };
}

export function answerDevice({ oauth }: State, { user_code, deny }: Record<string, unknown>): Reply {
  const device = [...oauth.devices.values()].find((each) => each.user_code === user_code);
  if (!device) return { status: 404, html: '<h1>The user code is invalid</h1>' };
  device.answer = deny ? 'denied' : oauth.user_id;
  return { html: `<h1>Device ${deny ? 'denied' : 'authorized'}</h1>` };
}

/** The grant, or OAuth's name for why there is none. */
export function spendDeviceCode({ oauth }: State, form: URLSearchParams, application: string): Grant | string {
  const code = form.get('device_code') ?? '';
  const device = oauth.devices.get(code);
  if (device?.application !== application) return 'invalid_grant';
  if (device.answer === undefined) return 'authorization_pending';
  oauth.devices.delete(code);
  return device.answer === 'denied' ? 'access_denied' : { user_id: device.answer, scopes: device.scopes };
}
