import { randomBytes } from 'node:crypto';
import { ConflictException, Injectable, NotFoundException } from '@nestjs/common';
import { sql } from 'kysely';
import { Connection, Database, Shop } from '../common/database';
import { CardListQuery } from './cards.dto';

interface NewCard {
  shopId: number;
  holderId: number | null;
  balance: number;
  message: string;
}

@Injectable()
export class CardsService {
  constructor(private readonly db: Database) {}

  issue(card: NewCard, connection: Connection = this.db) {
    const code = randomBytes(12).toString('hex').toUpperCase();
    return connection
      .insertInto('cards')
      .values({ ...card, code, issuedAt: Date.now() })
      .returning(['code', 'balance'])
      .executeTakeFirstOrThrow();
  }

  list(shop: Shop, { sort = 'issuedAt', direction = 'desc' }: CardListQuery) {
    return this.db
      .selectFrom('cards')
      .select(['code', 'balance', 'issuedAt'])
      .where('shopId', '=', shop.id)
      .limit(200)
      .orderBy(sql`${sql.ref(sort)} ${sql.raw(direction)}`)
      .execute();
  }

  heldBy(accountId: number) {
    return this.withShop().where('holderId', '=', accountId).where('balance', '>', 0).execute();
  }

  /** Like a plastic card, a code shows its balance to whoever has it. */
  async byCode(code: string) {
    const card = await this.withShop().where('code', '=', code.toUpperCase()).executeTakeFirst();
    if (!card) throw new NotFoundException('No such gift card');
    return card;
  }

  async redeem(shop: Shop, code: string, amount: number) {
    const card = await this.db
      .updateTable('cards')
      .set((eb) => ({ balance: eb('balance', '-', amount) }))
      .where('code', '=', code.toUpperCase())
      .where('shopId', '=', shop.id)
      .where('balance', '>=', amount)
      .returning(['code', 'balance'])
      .executeTakeFirst();
    if (!card) throw new ConflictException('The card does not cover that amount at this shop');
    return card;
  }

  private withShop() {
    return this.db
      .selectFrom('cards')
      .innerJoin('shops', 'shops.id', 'cards.shopId')
      .select(['code', 'balance', 'message', 'shops.name as shopName']);
  }
}
