import { Sale } from '../common/database';

export interface Takings {
  departments: string[];
  tills: { till: string; amounts: number[] }[];
}

/** Lays sales out with a row for each till and a column for each department. */
export function tabulate(sales: Pick<Sale, 'till' | 'department' | 'amount'>[]): Takings {
  const grid: Record<string, Record<string, number>> = {};
  for (const { till, department, amount } of sales) {
    const row = (grid[till] ??= {});
    row[department] = (row[department] ?? 0) + amount;
  }

  const departments = [...new Set(sales.map((sale) => sale.department))].sort();
  const tills = Object.entries(grid).map(([till, row]) => ({
    till,
    amounts: departments.map((department) => row[department] ?? 0),
  }));
  return { departments, tills };
}
