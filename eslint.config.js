import js from '@eslint/js';
import globals from 'globals';
import tseslint from 'typescript-eslint';

export default tseslint.config(
  { ignores: ['dist', 'build', 'coverage', 'src/adapters/mcp/features/views/document.js'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['{src,conformance,examples,bench,demo,live}/**/*.ts', 'view/**/*.{ts,tsx}'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  // On stdio, stdout belongs to the protocol.
  { files: ['src/**'], rules: { 'no-console': 'error' } },
  { files: ['test/**', '.ci/package/**'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
);
