const rule = (name, comment, from, to) => ({ name, comment, severity: 'error', from, to });

module.exports = {
  forbidden: [
    rule('core-knows-nothing-else', 'Imports point inward.', { path: '^src/core/' }, { path: '^src/(?!core/)' }),
    rule(
      'actions-know-only-the-core',
      'Actions reach the world through ports.',
      { path: '^src/actions/' },
      { path: '^src/(?!core/|actions/)' },
    ),
    rule(
      'adapters-do-not-know-actions',
      'Adapters serve whatever the catalog holds.',
      { path: '^src/adapters/' },
      { path: '^src/actions/' },
    ),
    rule(
      'no-io-inside',
      'The core and the actions use no framework, socket or disk.',
      { path: '^src/(core|actions)/' },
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
      { path: '^(conformance|test|bench|demo|examples)/' },
    ),
    rule(
      'no-cycles',
      'Cycles at run time make load order matter.',
      {},
      { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
    ),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
  },
};
