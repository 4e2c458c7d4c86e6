import { randomBytes } from 'node:crypto';
import { Injectable, NotFoundException } from '@nestjs/common';
import { sql } from 'kysely';
import { Database, Shop } from '../common/database';
import { DirectoryQuery, ShopDto } from './shops.dto';

@Injectable()
export class ShopsService {
  constructor(private readonly db: Database) {}

  search({ name = '', town = '' }: DirectoryQuery) {
    return this.db
      .selectFrom('shops')
      .select(['id', 'name', 'town', 'pointsRate'])
      .where(sql<boolean>`instr(lower(name), lower(${name})) and instr(lower(town), lower(${town}))`)
      .orderBy('name')
      .limit(50)
      .execute();
  }

  ownedBy(ownerId: number) {
    return this.db.selectFrom('shops').select(['id', 'name']).where('ownerId', '=', ownerId).execute();
  }

  async find(id: number): Promise<Shop> {
    const shop = await this.db.selectFrom('shops').selectAll().where('id', '=', id).executeTakeFirst();
    if (!shop) throw new NotFoundException('No such shop');
    return shop;
  }

  open(ownerId: number, { name, town, pointsRate }: ShopDto) {
    const webhookSecret = randomBytes(24).toString('hex');
    return this.db
      .insertInto('shops')
      .values({ ownerId, name, town, pointsRate, webhookSecret })
      .returning('id')
      .executeTakeFirstOrThrow();
  }

  async update(shop: Shop, details: ShopDto): Promise<void> {
    await this.db
      .updateTable('shops')
      .set({ ...details })
      .where('id', '=', shop.id)
      .execute();
  }
}
