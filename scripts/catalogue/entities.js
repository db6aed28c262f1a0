// The reply types in src/actions/entities/. Each names the route that returns it in a `@route` tag.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';

const FOLDER = 'src/actions/entities';

/** Each tagged type, with its fields as dotted paths. */
export function entities() {
  const files = readdirSync(FOLDER).map((name) => join(FOLDER, name));
  const program = ts.createProgram(files, { strict: true, module: ts.ModuleKind.NodeNext, types: [] });
  const checker = program.getTypeChecker();

  const fieldsOf = (declared) => {
    const type = declared.getNonNullableType();
    if (checker.isArrayType(type)) return fieldsOf(checker.getTypeArguments(type)[0]);
    if (!(type.flags & ts.TypeFlags.Object)) return [];
    return type
      .getProperties()
      .flatMap((field) => [
        field.name,
        ...fieldsOf(checker.getTypeOfSymbol(field)).map((inner) => `${field.name}.${inner}`),
      ]);
  };

  return files
    .flatMap((file) => program.getSourceFile(file).statements.filter(ts.isInterfaceDeclaration))
    .flatMap((node) => {
      const route = ts.getJSDocTags(node).find(({ tagName }) => tagName.text === 'route')?.comment;
      return route ? { name: node.name.text, route, fields: fieldsOf(checker.getTypeAtLocation(node)) } : [];
    });
}
