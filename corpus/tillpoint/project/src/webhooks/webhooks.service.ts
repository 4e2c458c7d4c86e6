import { createHmac } from 'node:crypto';
import { BadRequestException, Injectable, Logger } from '@nestjs/common';
import { Database, Shop } from '../common/database';
import { isDeliverable } from './address-policy';
import { OutboundClient, Reply } from './outbound.client';

@Injectable()
export class WebhooksService {
  private readonly logger = new Logger(WebhooksService.name);

  constructor(
    private readonly db: Database,
    private readonly client: OutboundClient,
  ) {}

  /** An empty address turns the webhook off. */
  async configure(shop: Shop, webhookUrl: string): Promise<void> {
    if (webhookUrl && !(URL.canParse(webhookUrl) && isDeliverable(new URL(webhookUrl)))) {
      throw new BadRequestException('A webhook needs a public http or https address');
    }
    await this.db.updateTable('shops').set({ webhookUrl }).where('id', '=', shop.id).execute();
  }

  async deliver(shop: Shop, event: string, data: object): Promise<Reply> {
    const body = JSON.stringify({ event, data, sentAt: new Date() });
    const headers = {
      'Content-Type': 'application/json',
      'Tillpoint-Signature': createHmac('sha256', shop.webhookSecret).update(body).digest('hex'),
    };
    try {
      return await this.client.post(shop.webhookUrl, headers, body);
    } catch (error) {
      this.logger.warn(`Delivery for shop ${shop.id} failed: ${(error as Error).message}`);
      return { excerpt: 'The webhook could not be reached.' };
    }
  }
}
