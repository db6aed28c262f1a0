import { readdirSync, readFileSync } from 'node:fs';

test('no two types in src share a name', () => {
  const files = readdirSync('src', { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.ts'));
  const declaration = /(?<=^(?:export )?(?:abstract )?(?:interface|type|class) )\w+/gm;
  const names = files.flatMap((file) => readFileSync(`src/${file}`, 'utf8').match(declaration) ?? []);
  expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
});
