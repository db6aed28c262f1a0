const rule = (name, comment, from, to) => ({ name, comment, severity: 'error', from, to });

module.exports = {
  forbidden: [
    rule('core-knows-nothing-else', 'Imports point inward.', { path: '^src/core/' }, { path: '^src/(?!core/)' }),
    rule(
      'actions-know-only-the-core',
      "Actions reach the world through ports, and the core through the authors' index.",
      { path: '^src/actions/' },
      { path: '^src/(?!core/action/index|actions/)' },
    ),
    rule(
      'workflows-build-on-actions',
      'A workflow is an action made of others.',
      { path: '^src/workflows/' },
      { path: '^src/(?!core/action/index|actions/|workflows/)' },
    ),
    rule(
      'search-knows-only-the-core',
      'Search reads declarations from the catalog.',
      { path: '^src/search/' },
      { path: '^src/(?!core/|search/)' },
    ),
    rule(
      'adapters-do-not-know-actions',
      'Adapters serve whatever the catalog holds.',
      { path: '^src/adapters/' },
      { path: '^src/(actions|workflows|domains)' },
    ),
    rule(
      'no-io-inside',
      'The core and what is built on it use no framework, socket or disk.',
      { path: '^src/(core|actions|workflows|search)/' },
      { path: '@nestjs/|^(node:)?(fs|https?|net|child_process)(/|$)' },
    ),
    rule(
      'protocol-stays-in-its-adapter',
      'Only adapters/mcp speaks MCP.',
      { path: '^src/', pathNot: '^src/adapters/mcp/' },
      { path: '@modelcontextprotocol/' },
    ),
    rule(
      'gate-sees-only-the-wire',
      'The gate shares nothing with the server but the stand-in GitLab.',
      { path: '^conformance/' },
      { path: '^src/(?!stand-in/)' },
    ),
    rule(
      'stand-in-is-independent',
      'A stand-in built from our code would share our mistakes.',
      { path: '^src/stand-in/' },
      { path: '^src/(?!stand-in/)' },
    ),
    rule(
      'source-stands-alone',
      'The server needs neither the gate nor the tests.',
      { path: '^src/' },
      { path: '^(conformance|test|bench|demo|live|examples|view)/' },
    ),
    rule(
      'view-takes-only-types',
      'The view runs in a browser. Of the server it has types, the contract and the version.',
      { path: '^view/' },
      { path: '^src/(?!version|adapters/mcp/features/views/contract)', dependencyTypesNot: ['type-only'] },
    ),
    rule(
      'no-cycles',
      'Type-only cycles count too: each file should be readable after its imports.',
      {},
      { circular: true },
    ),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
  },
};
