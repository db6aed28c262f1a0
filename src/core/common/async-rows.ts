/** Reads the rows into an array, and stops at `limit`. */
export async function collect<Row>(rows: AsyncIterable<Row>, limit = Infinity): Promise<Row[]> {
  const collected: Row[] = [];
  for await (const row of rows) if (collected.push(row) === limit) break;
  return collected;
}

/** Reads no further than the first row that is wanted. */
export async function findRow<Row>(
  rows: AsyncIterable<Row>,
  isWanted: (row: Row) => boolean,
): Promise<Row | undefined> {
  for await (const row of rows) if (isWanted(row)) return row;
  return undefined;
}
