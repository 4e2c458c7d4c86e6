import { ConflictException, Injectable, NotFoundException } from '@nestjs/common';
import { InjectRepository } from '@nestjs/typeorm';
import { In, Repository } from 'typeorm';
import { Account } from '../accounts/account.entity';
import { QuotesService } from '../quotes/quotes.service';
import { Shipment } from './shipment.entity';
import { BookingDto, ConsigneeDto, MilestoneDto } from './shipments.dto';

@Injectable()
export class ShipmentsService {
  constructor(
    @InjectRepository(Shipment) private readonly shipments: Repository<Shipment>,
    private readonly quotes: QuotesService,
  ) {}

  async book(account: Account, booking: BookingDto): Promise<Shipment> {
    const quote = await this.quotes.redeem(account, booking.quoteId);
    const shipment = this.shipments.create({
      accountId: account.id,
      origin: quote.origin,
      destination: quote.destination,
      carrier: quote.carrier,
      priceCents: quote.priceCents,
      reference: booking.reference,
      consigneeName: booking.consigneeName,
      consigneeAddress: booking.consigneeAddress,
      ...booking.handling,
    });
    return this.shipments.save(shipment);
  }

  belongsTo(id: number, account: Account): Promise<boolean> {
    return this.shipments.existsBy({ id, accountId: account.id });
  }

  async get(id: number): Promise<Shipment> {
    const shipment = await this.shipments.findOneBy({ id });
    if (!shipment) {
      throw new NotFoundException('No such shipment');
    }
    return shipment;
  }

  async changeConsignee(id: number, { consigneeName, consigneeAddress }: ConsigneeDto): Promise<void> {
    const underWay = { id, status: In(['booked', 'collected', 'in-transit']) };
    const { affected } = await this.shipments.update(underWay, { consigneeName, consigneeAddress });
    if (!affected) {
      throw new NotFoundException('No such shipment is under way');
    }
  }

  async cancel(id: number): Promise<Shipment> {
    const shipment = await this.get(id);
    if (shipment.status !== 'booked') {
      throw new ConflictException(`The shipment is already ${shipment.status}`);
    }
    shipment.status = 'cancelled';
    return this.shipments.save(shipment);
  }

  async addMilestone(id: number, { status, place }: MilestoneDto): Promise<Shipment> {
    const shipment = await this.get(id);
    if (shipment.status === 'cancelled' || shipment.status === 'delivered') {
      throw new ConflictException(`The shipment is already ${shipment.status}`);
    }
    shipment.status = status;
    shipment.milestones.push({ status, place, at: new Date().toISOString() });
    return this.shipments.save(shipment);
  }

  async recordPayment(id: number, paymentReference: string): Promise<Shipment> {
    const shipment = await this.get(id);
    shipment.paymentReference = paymentReference;
    return this.shipments.save(shipment);
  }
}
