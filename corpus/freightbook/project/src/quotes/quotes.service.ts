import { ConflictException, Injectable, UnprocessableEntityException } from '@nestjs/common';
import { InjectRepository } from '@nestjs/typeorm';
import { Repository } from 'typeorm';
import { Account } from '../accounts/account.entity';
import { applyFormula } from '../rates/formula';
import { chargeableKg, LANES, priceCents } from '../rates/tariff';
import { Quote } from './quote.entity';
import { ConsignmentDto } from './quotes.dto';

const VALID_FOR_MS = 7 * 24 * 60 * 60 * 1000;

@Injectable()
export class QuotesService {
  constructor(@InjectRepository(Quote) private readonly quotes: Repository<Quote>) {}

  create(account: Account, consignment: ConsignmentDto): Promise<Quote> {
    const { origin, destination, mode, pieces } = consignment;
    const lane = LANES.find((it) => it.origin === origin && it.destination === destination && it.mode === mode);
    if (!lane) {
      throw new UnprocessableEntityException('We do not serve that lane');
    }

    const weight = chargeableKg(mode, consignment.weightKg, consignment.volumeM3);
    const price = priceCents(lane, weight, account.discountPercent);
    const inputs = { price, weight, pieces, mode, origin, destination };

    return this.quotes.save({
      accountId: account.id,
      origin,
      destination,
      carrier: lane.carrier,
      chargeableKg: weight,
      priceCents: price,
      resaleCents: account.resaleFormula ? applyFormula(account.resaleFormula, inputs) : null,
      expiresAt: new Date(Date.now() + VALID_FOR_MS),
    });
  }

  recent(account: Account): Promise<Quote[]> {
    return this.quotes.find({ where: { accountId: account.id }, order: { id: 'DESC' }, take: 50 });
  }

  /** Uses a quote up. The conditional update lets only one of two racing bookings through. */
  async redeem(account: Account, id: number): Promise<Quote> {
    const quote = await this.quotes.findOneBy({ id, accountId: account.id });
    if (!quote || quote.expiresAt < new Date()) {
      throw new UnprocessableEntityException('That quote is unknown or has expired');
    }
    const { affected } = await this.quotes.update({ id: quote.id, booked: false }, { booked: true });
    if (!affected) {
      throw new ConflictException('That quote has already been booked');
    }
    return quote;
  }
}
