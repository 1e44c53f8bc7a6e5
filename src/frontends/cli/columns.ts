/** Rows as lines of aligned columns. A column that holds numbers is aligned to the right. */
export function columns(rows: readonly (readonly (string | number)[])[]): string {
  const layout = (rows[0] ?? []).map((_, column) => ({
    width: rows.reduce((most, row) => Math.max(most, Bun.stringWidth(`${row[column]}`)), 0),
    isNumeric: rows.some((row) => typeof row[column] === "number"),
  }));
  const cell = (value: string | number, column: number): string | number => {
    if (column === layout.length - 1 && !layout[column].isNumeric) return value;
    const padding = " ".repeat(layout[column].width - Bun.stringWidth(`${value}`));
    return layout[column].isNumeric ? padding + value : value + padding;
  };
  return rows.map((row) => `${row.map(cell).join("  ").trimEnd()}\n`).join("");
}

/** `columns` aligns only numbers to the right, and these have been formatted. */
export function table(rows: readonly (readonly string[])[], isFigure: (column: number) => boolean): string {
  const widths = rows[0].map((_, column) => rows.reduce((most, row) => Math.max(most, row[column].length), 0));
  return columns(rows.map((row) => row.map((cell, at) => (isFigure(at) ? cell.padStart(widths[at]) : cell))));
}
