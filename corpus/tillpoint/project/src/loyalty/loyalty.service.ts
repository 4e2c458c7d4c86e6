import { BadRequestException, Injectable, NotFoundException } from '@nestjs/common';
import { CardsService } from '../cards/cards.service';
import { Connection, Database, Shop } from '../common/database';

const REWARD = { points: 500, cents: 500 };

@Injectable()
export class LoyaltyService {
  constructor(
    private readonly db: Database,
    private readonly cards: CardsService,
  ) {}

  async join(accountId: number, shop: Shop): Promise<void> {
    await this.db
      .insertInto('memberships')
      .values({ accountId, shopId: shop.id })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }

  membershipsOf(accountId: number) {
    return this.db
      .selectFrom('memberships')
      .innerJoin('shops', 'shops.id', 'memberships.shopId')
      .select(['memberships.id', 'points', 'shops.name as shopName'])
      .where('accountId', '=', accountId)
      .execute();
  }

  async award(trx: Connection, shop: Shop, memberNumber: number, cents: number): Promise<number> {
    const member = await this.load(trx, { id: memberNumber, shopId: shop.id });
    const earned = Math.floor(cents / 100) * shop.pointsRate;
    await this.setPoints(trx, member.id, member.points + earned);
    return earned;
  }

  transfer(accountId: number, id: number, to: number, points: number) {
    return this.db.transaction().execute(async (trx) => {
      const giver = await this.load(trx, { id, accountId });
      const receiver = await this.load(trx, { id: to, shopId: giver.shopId });
      if (receiver.id === giver.id) throw new BadRequestException('Choose another member');
      if (points % 1 !== 0 || points < 1 || points > giver.points) {
        throw new BadRequestException('Give a whole number of points, up to your balance');
      }

      const left = giver.points - points;
      const received = receiver.points + points;
      await this.setPoints(trx, giver.id, left);
      await this.setPoints(trx, receiver.id, received);
      return { points: left };
    });
  }

  claimReward(accountId: number, id: number) {
    return this.db.transaction().execute(async (trx) => {
      const member = await this.load(trx, { id, accountId });
      if (member.points < REWARD.points) throw new BadRequestException(`A reward takes ${REWARD.points} points`);

      await this.setPoints(trx, member.id, member.points - REWARD.points);
      const message = 'Thank you for shopping with us.';
      return this.cards.issue({ shopId: member.shopId, holderId: accountId, balance: REWARD.cents, message }, trx);
    });
  }

  private async load(trx: Connection, match: { id: number } & ({ accountId: number } | { shopId: number })) {
    const member = await trx
      .selectFrom('memberships')
      .selectAll()
      .where((eb) => eb.and(match))
      .executeTakeFirst();
    if (!member) throw new NotFoundException('No such member');
    return member;
  }

  private setPoints(trx: Connection, id: number, points: number) {
    return trx.updateTable('memberships').set({ points }).where('id', '=', id).execute();
  }
}
