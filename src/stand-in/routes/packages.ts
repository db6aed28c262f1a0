import type { Json } from '../json.js';
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { byId, projectOf } from '../lookup.js';
import { page } from '../paging.js';
import { badParameter, type RouteCall, created, found, now, ok, oneOf, refuse, route, text } from '../route.js';
import type { PackageRecord, PackageFileRecord } from '../state.js';

const FILE = '/projects/:id/packages/generic/:name/:version/*';
const NAME = /^[\w.+-]+$/;
const FILE_SEGMENT = /^(?![~@]|\.\.?$)[\w.+~@-]+(?<![~@])$/;

function coordinates({ at: { name = '', version = '', rest: filename = '' } }: RouteCall): [string, string, string] {
  if (!NAME.test(name)) badParameter('package_name is invalid');
  if (!NAME.test(version) || version.includes('..')) badParameter('package_version is invalid');
  if (!filename.split('/').every((segment) => FILE_SEGMENT.test(segment))) badParameter('file_name is invalid');
  return [name, version, filename];
}

const findPackage = (call: RouteCall, name: string, version: string): PackageRecord | undefined =>
  projectOf(call).packages.find((each) => each.name === name && each.version === version);

const showFile = (package_id: number, { id, filename, size, sha256, created_at }: PackageFileRecord): Json => ({
  ...{ id, package_id, size, created_at },
  file_name: filename.replaceAll('/', '%2F'),
  file_md5: null,
  file_sha1: null,
  file_sha256: sha256,
});

const LIST = 'order_by sort page per_page';

export const packages = [
  route(`PUT ${FILE}`, 'status select', (call) => {
    const { state, request, file } = call;
    const [name, version, filename] = coordinates(call);
    const status = oneOf(call, 'status', ['default', 'hidden']) ?? 'default';
    const select = oneOf(call, 'select', ['package_file']);
    const { size = 0, sha256 = createHash('sha256').digest('hex') } = request;
    if (size > state.settings.maxPackageFileBytes) refuse(400, '400 Bad request - File is too large');

    const existing = findPackage(call, name, version);
    if (!state.settings.duplicatePackageFiles && existing?.files.some((each) => each.filename === filename)) {
      refuse(400, '400 Bad request - Duplicate package is not allowed');
    }
    const target = existing ?? { id: ++state.lastId, name, version, status, files: [] };
    if (!existing) projectOf(call).packages.push(target);
    const stored = { id: ++state.lastId, filename, size, sha256, file, created_at: now() };
    target.files.push(stored);

    if (!select) return created({ message: '201 Created' });
    const signed = { url: `https://storage.example.com/${sha256}?X-Amz-Signature=stand-in-secret` };
    return ok({ ...showFile(target.id, stored), updated_at: stored.created_at, file_store: 2, file: signed });
  }),

  route(`GET ${FILE}`, '', (call) => {
    const [name, version, filename] = coordinates(call);
    const { files } = found(findPackage(call, name, version), 'Package');
    const { file, size, sha256 } = found(files.findLast((each) => each.filename === filename));
    const headers = { 'content-length': String(size), 'x-checksum-sha256': sha256 };
    return { headers, bytes: file ? createReadStream(file) : Buffer.alloc(0) };
  }),

  route('GET /projects/:id/packages', `package_type package_name package_version status ${LIST}`, (call) => {
    const rows = projectOf(call).packages.filter(
      ({ name, version, status }) =>
        name.includes(text(call, 'package_name') ?? '') &&
        version === (text(call, 'package_version') ?? version) &&
        status === (text(call, 'status') ?? 'default'),
    );
    return page(call, rows, ({ files, ...rest }) => ({
      ...rest,
      package_type: 'generic',
      created_at: files[0]?.created_at,
    }));
  }),

  route('GET /projects/:id/packages/:package/package_files', LIST, (call) => {
    const { id, files } = byId(projectOf(call).packages, call.at.package, 'Package');
    return page(call, files, (file) => showFile(id, file));
  }),
];
