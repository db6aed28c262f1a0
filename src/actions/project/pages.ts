import { fields, flag, inProject, rest, text } from '../../core/action/index.js';

const PAGES = '/projects/:project_id/pages';
const DOMAIN = `${PAGES}/domains/:domain` as const;

const needs = { role: 'Maintainer' } as const;
const explain = { 404: () => 'GitLab also answers so where Pages is off, for the project or the instance.' };

const siteView = fields('url force_https is_unique_domain_enabled pages_primary_domain deployments');
const rowView = fields('domain verified enabled_until auto_ssl_enabled');
/** With the code that its owner must put in a DNS record. Lists leave that out. */
const domainView = [...rowView, ...fields('url verification_code certificate.subject certificate.expired')];
const secrets = ['verification_code'];

const one = {
  ...inProject,
  domain: text('Such as docs.example.com')
    .reading((name) =>
      name
        .trim()
        .toLowerCase()
        .replace(/^https?:\/\/|\/$/g, ''),
    )
    .required(),
};

const siteSettings = {
  pages_https_only: flag().repliedAs('force_https'),
  pages_unique_domain_enabled: flag("Changes the site's URL").repliedAs('is_unique_domain_enabled'),
  // Only null clears it.
  pages_primary_domain: text('One of its domains, to which the others redirect')
    .keepingEmpty()
    .encoded((domain) => domain || null)
    .needing({ version: '17.8' }),
};

const tls = {
  auto_ssl_enabled: flag("Get certificates from Let's Encrypt"),
  certificate: text('PEM, with the intermediates').repliedAs(null),
  key: text('Its private key, PEM').secret(),
};

export const pagesActions = [
  rest({
    id: 'project.pages_get',
    tool: 'gitlab_pages_get',
    kind: 'read',
    needs: { ...needs, version: '16.8' },
    description: "Get a project's GitLab Pages site: its URL, settings and deployments.",
    keywords: 'static website address url hosted deployed',
    route: `GET ${PAGES}`,
    params: inProject,
    explain,
    show: siteView,
  }),
  rest({
    id: 'project.pages_update',
    tool: 'gitlab_pages_update',
    kind: 'write',
    needs: { ...needs, version: '17.0' },
    description: 'Change the settings of a Pages site: force HTTPS, its unique domain or its primary domain.',
    keywords: 'static website redirect',
    route: `PATCH ${PAGES}`,
    params: { ...inProject, ...siteSettings },
    atLeastOne: [Object.keys(siteSettings)],
    explain,
    show: siteView,
  }),
  rest({
    id: 'project.pages_unpublish',
    uses: ['project.pages_domain_delete'],
    tool: 'gitlab_pages_unpublish',
    kind: 'destructive',
    needs,
    description: "Unpublish a project's Pages site, which deletes its deployments and custom domains.",
    keywords: 'take down offline remove static website delete disable',
    route: `DELETE ${PAGES}`,
    params: inProject,
    explain,
  }),
  rest({
    id: 'project.pages_domain_list',
    tool: 'gitlab_pages_domain_list',
    kind: 'read',
    needs,
    description: "List the custom domains of a project's Pages site.",
    route: `GET ${PAGES}/domains`,
    params: inProject,
    explain,
    secrets,
    list: 'domains',
    show: [...rowView, 'certificate.expired'],
  }),
  rest({
    id: 'project.pages_domain_list_all',
    tool: 'gitlab_pages_domain_list_all',
    kind: 'read',
    needs: { role: 'administrator' },
    description: 'List the custom Pages domains of the whole instance, each with its project.',
    route: 'GET /pages/domains',
    reach: 'mixed',
    params: { domain: one.domain.optional().needing({ version: '18.6' }) },
    explain,
    secrets,
    list: 'domains',
    show: [...rowView, 'project_id', 'certificate_expiration.expiration'],
  }),
  rest({
    id: 'project.pages_domain_get',
    tool: 'gitlab_pages_domain_get',
    kind: 'read',
    needs,
    description: 'Get a custom Pages domain, with its certificate and the verification code for its DNS record.',
    keywords: 'TXT SSL TLS',
    route: `GET ${DOMAIN}`,
    params: one,
    explain,
    show: domainView,
  }),
  rest({
    id: 'project.pages_domain_create',
    tool: 'gitlab_pages_domain_create',
    kind: 'write',
    needs,
    description: "Add a custom domain to a project's Pages site.",
    keywords: 'hostname website serve host point',
    route: `POST ${PAGES}/domains`,
    params: { ...one, ...tls },
    explain: { ...explain, 400: () => 'A certificate and its key go together.' },
    show: domainView,
  }),
  rest({
    id: 'project.pages_domain_update',
    tool: 'gitlab_pages_domain_update',
    kind: 'write',
    needs,
    description: "Replace the TLS certificate of a custom Pages domain, or turn Let's Encrypt on or off.",
    keywords: 'SSL renew',
    route: `PUT ${DOMAIN}`,
    params: {
      ...one,
      ...tls,
      key: tls.key.confirming(() => "replace the domain's private key, which cannot be read back"),
    },
    atLeastOne: [Object.keys(tls)],
    explain,
    secrets,
    show: domainView,
  }),
  rest({
    id: 'project.pages_domain_verify',
    tool: 'gitlab_pages_domain_verify',
    kind: 'write',
    needs: { ...needs, version: '17.7' },
    description: "Have GitLab check a custom Pages domain's DNS record now, to verify its ownership.",
    keywords: 'ownership',
    route: `PUT ${DOMAIN}/verify`,
    params: one,
    explain,
    secrets,
    show: rowView,
  }),
  rest({
    id: 'project.pages_domain_delete',
    tool: 'gitlab_pages_domain_delete',
    kind: 'destructive',
    needs,
    description: "Remove a custom domain from a project's Pages site.",
    route: `DELETE ${DOMAIN}`,
    params: one,
    explain,
  }),
];
