export interface FirstRows<Row> {
  readonly rows: Row[];
  /** More follow. */
  readonly isCut: boolean;
}

/** Reads no page after the one that shows whether more follow. The list ends at the first row that is not `wanted`. */
export async function firstRows<Row>(
  list: AsyncIterable<Row>,
  limit: number,
  wanted: (row: Row) => boolean = () => true,
): Promise<FirstRows<Row>> {
  const rows: Row[] = [];
  for await (const row of list) {
    if (!wanted(row)) break;
    if (rows.length === limit) return { rows, isCut: true };
    rows.push(row);
  }
  return { rows, isCut: false };
}
