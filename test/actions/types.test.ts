import ts from 'typescript';

test('a misspelt step parameter, result field or reply field does not compile', () => {
  const file = 'test/actions/fixtures/misspelt.ts';
  const program = ts.createProgram([file], { strict: true, module: ts.ModuleKind.NodeNext, types: [] });
  const problems = program.getSemanticDiagnostics(program.getSourceFile(file));
  expect(problems.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, '\n'))).toEqual([]);
});
