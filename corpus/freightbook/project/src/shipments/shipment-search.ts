import { Injectable } from '@nestjs/common';
import { InjectRepository } from '@nestjs/typeorm';
import { Repository, SelectQueryBuilder } from 'typeorm';
import { Shipment } from './shipment.entity';
import { ShipmentFilterDto } from './shipments.dto';

const PAGE_SIZE = 25;

@Injectable()
export class ShipmentSearch {
  constructor(@InjectRepository(Shipment) private readonly shipments: Repository<Shipment>) {}

  page(accountId: number, filter: ShipmentFilterDto): Promise<Shipment[]> {
    return this.matching(accountId, filter)
      .orderBy(`shipment.${filter.sort}`, 'DESC')
      .addOrderBy('shipment.id', 'DESC')
      .limit(PAGE_SIZE)
      .offset((filter.page - 1) * PAGE_SIZE)
      .getMany();
  }

  private matching(accountId: number, { status, carriers }: ShipmentFilterDto): SelectQueryBuilder<Shipment> {
    const query = this.shipments.createQueryBuilder('shipment').where({ accountId });
    if (status) {
      query.andWhere({ status });
    }
    if (carriers) {
      const names = carriers.map((name) => `'${name.trim().toLowerCase()}'`).join(', ');
      query.andWhere(`LOWER(shipment.carrier) IN (${names})`);
    }
    return query;
  }
}
