import { type Call, choice, fields, inGroup, inProject, list, rest, text } from '../../core/action/index.js';
import { type DependencyExport, dependencyExportView, orUnfinished } from '../entities/dependency-export.js';
import { requiredId } from '../params/id.js';
import { contentAction, saveAction } from '../transfer/content-action.js';

const needs = { tier: 'Ultimate', role: 'Developer' } as const;
const inExport = { export_id: requiredId };
const exported = { needs, route: 'GET /dependency_list_exports/:export_id/download', params: inExport } as const;

const startsExport = {
  kind: 'write',
  needs,
  // An export is read by its id alone, which does not tell whose it is.
  reach: 'instance',
  keywords: 'sbom bill of materials generate',
  reshape(started: DependencyExport | undefined, _input: unknown, call: Call): unknown {
    call.suggest(`Wait for it with dependency.export_wait and export_id: ${started?.id}.`);
    return started;
  },
  show: dependencyExportView,
} as const;

const save = saveAction({
  id: 'dependency.export_save',
  description: 'Save a finished dependency list export or SBOM to output_path.',
  keywords: 'cyclonedx download',
  ...exported,
});

export default [
  rest({
    id: 'dependency.list',
    tool: 'gitlab_list_project_dependencies',
    kind: 'read',
    needs,
    description:
      'List the libraries that a project depends on, with versions, licenses and vulnerabilities, as its scans found them.',
    keywords: 'third party components sbom which version uses pulls in',
    route: 'GET /projects/:project_id/dependencies',
    params: { ...inProject, package_manager: list(text(), 'Such as npm, yarn, maven, gradle, pip, go, bundler') },
    list: 'dependencies',
    show: fields(
      'name version package_manager dependency_file_path licenses.name vulnerabilities.id vulnerabilities.severity',
    ),
  }),
  rest({
    id: 'dependency.export_create',
    tool: 'gitlab_create_dependency_list_export',
    ...startsExport,
    needs: { ...needs, version: '16.4' },
    description: "Start an export of a pipeline's dependencies, as a CycloneDX SBOM.",
    route: 'POST /pipelines/:pipeline_id/dependency_list_exports',
    params: { pipeline_id: requiredId, export_type: choice(['sbom']) },
    prepare: () => ({ export_type: 'sbom' }),
  }),
  rest({
    id: 'dependency.export_create_project',
    ...startsExport,
    description: "Start an export of a project's dependency list, as JSON, CSV or a CycloneDX SBOM.",
    route: 'POST /projects/:project_id/dependency_list_exports',
    params: { ...inProject, export_type: choice(['dependency_list', 'csv', 'cyclonedx_1_6_json']) },
  }),
  rest({
    id: 'dependency.export_create_group',
    ...startsExport,
    description: "Start an export of the dependencies of all a group's projects, as JSON or CSV.",
    route: 'POST /groups/:group_id/dependency_list_exports',
    params: { ...inGroup, export_type: choice(['json_array', 'csv']) },
  }),
  rest({
    id: 'dependency.export_get',
    tool: 'gitlab_get_dependency_list_export',
    kind: 'read',
    needs,
    description: 'Check whether a dependency list export or SBOM is ready.',
    route: 'GET /dependency_list_exports/:export_id',
    params: inExport,
    reshape: orUnfinished,
    show: dependencyExportView,
  }),
  contentAction({
    id: 'dependency.export_download',
    tool: 'gitlab_download_dependency_list_export',
    description: 'Read a finished dependency list export or SBOM. Until it has finished, GitLab answers 404.',
    keywords: 'cyclonedx',
    savedBy: save,
    ...exported,
  }),
  save,
];
