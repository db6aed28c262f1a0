import { fields, inProject, rest, text } from '../../core/action/index.js';
import { requiredId } from '../params/id.js';
import { contentAction, saveAction } from '../transfer/content-action.js';

const needs = { tier: 'Ultimate', version: '18.5' } as const;

const bundle = {
  needs,
  route: 'GET /projects/:project_id/attestations/:attestation_iid/download',
  params: { ...inProject, attestation_iid: requiredId },
} as const;

const save = saveAction({
  id: 'attestation.save',
  description: "Save an attestation's Sigstore bundle to output_path, to verify it.",
  ...bundle,
});

export default [
  rest({
    id: 'attestation.list',
    tool: 'gitlab_list_attestations',
    kind: 'read',
    needs,
    description: "List the SLSA provenance attestations of a project's artifact, by its SHA-256.",
    keywords: 'supply chain signed build',
    route: 'GET /projects/:project_id/attestations/:subject_digest',
    params: {
      ...inProject,
      subject_digest: text("The artifact's SHA-256")
        .required()
        .reading((digest) =>
          digest
            .trim()
            .toLowerCase()
            .replace(/^sha256:/, ''),
        )
        .matching(/^[\da-f]{64}$/, 'be a SHA-256 of 64 hex digits'),
    },
    explain: {
      404: () => "It does so too where GitLab's feature flag slsa_provenance_statement is off, as it is by default.",
    },
    list: 'attestations',
    show: fields('iid status predicate_kind build_id created_at expire_at'),
  }),
  contentAction({
    id: 'attestation.download',
    tool: 'gitlab_download_attestation',
    description: "Read an attestation's Sigstore bundle.",
    keywords: 'slsa provenance signature',
    savedBy: save,
    ...bundle,
  }),
  save,
];
