import { ConflictException, Injectable } from '@nestjs/common';
import { Database, Sale, Shop } from '../common/database';
import { LoyaltyService } from '../loyalty/loyalty.service';
import { WebhooksService } from '../webhooks/webhooks.service';
import { ReceiptsService } from './receipts.service';
import { SaleDto } from './sale.dto';
import { tabulate, Takings } from './takings';

const REPORT_PERIOD = 30 * 24 * 60 * 60 * 1000;

@Injectable()
export class SalesService {
  constructor(
    private readonly db: Database,
    private readonly loyalty: LoyaltyService,
    private readonly receipts: ReceiptsService,
    private readonly webhooks: WebhooksService,
  ) {}

  async record(shop: Shop, { reference, till, department, amount, memberNumber }: SaleDto) {
    const sale: Sale = { shopId: shop.id, reference, till, department, amount, soldAt: Date.now() };

    // Tills resend after a timeout, and a sale must earn its points only once.
    const pointsEarned = await this.db.transaction().execute(async (trx) => {
      const result = await trx
        .insertInto('sales')
        .values(sale)
        .onConflict((conflict) => conflict.doNothing())
        .executeTakeFirst();
      if (!result.numInsertedOrUpdatedRows) throw new ConflictException('That sale is already recorded');
      return memberNumber ? this.loyalty.award(trx, shop, memberNumber, amount) : 0;
    });

    const receipt = await this.receipts.file(shop, sale, pointsEarned);
    if (shop.webhookUrl) void this.webhooks.deliver(shop, 'sale', sale);
    return { receipt, pointsEarned };
  }

  async takings(shop: Shop): Promise<Takings> {
    const sales = await this.db
      .selectFrom('sales')
      .select((eb) => ['till', 'department', eb.fn.sum<number>('amount').as('amount')])
      .where('shopId', '=', shop.id)
      .where('soldAt', '>', Date.now() - REPORT_PERIOD)
      .groupBy(['till', 'department'])
      .limit(1000)
      .execute();
    return tabulate(sales);
  }
}
