import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Injectable } from '@nestjs/common';
import { Sale, Shop } from '../common/database';
import { environment } from '../common/environment';
import { money } from '../common/view-helpers';

const PAPER_WIDTH = 42;

const columns = (left: string, right: string) => `${left.padEnd(PAPER_WIDTH - right.length - 1)} ${right}`;

@Injectable()
export class ReceiptsService {
  folderOf(shop: Shop): string {
    return join(environment.dataDir, 'receipts', String(shop.id));
  }

  /** Keeps the receipt as it was printed, and returns its file name. */
  async file(shop: Shop, sale: Sale, pointsEarned: number): Promise<string> {
    const lines = [
      `${shop.name}, ${shop.town}`,
      columns(sale.till, new Date(sale.soldAt).toISOString().slice(0, 10)),
      '-'.repeat(PAPER_WIDTH),
      columns(sale.department, money(sale.amount)),
      columns('Points earned', String(pointsEarned)),
    ];

    const folder = this.folderOf(shop);
    await mkdir(folder, { recursive: true });
    const name = `${sale.reference}.txt`;
    await writeFile(join(folder, name), lines.join('\n') + '\n');
    return name;
  }
}
