import { Body, Controller, Get, HttpCode, Post, Redirect, Render, UseGuards } from '@nestjs/common';
import { CardsService } from '../cards/cards.service';
import { Shop } from '../common/database';
import { SalesService } from '../sales/sales.service';
import { WebhooksService } from '../webhooks/webhooks.service';
import { OwnerGuard, OwnShop } from './owner.guard';
import { ShopDto, WebhookDto } from './shops.dto';
import { ShopsService } from './shops.service';

const backTo = (shop: Shop) => ({ url: `/office/${shop.id}`, statusCode: 303 });

@Controller('office/:shopId')
@UseGuards(OwnerGuard)
export class BackOfficeController {
  constructor(
    private readonly shops: ShopsService,
    private readonly cards: CardsService,
    private readonly sales: SalesService,
    private readonly webhooks: WebhooksService,
  ) {}

  @Get()
  @Render('office')
  async overview(@OwnShop() shop: Shop) {
    return { title: shop.name, takings: await this.sales.takings(shop), cards: await this.cards.list(shop, {}) };
  }

  @Post('details')
  @Redirect()
  async saveDetails(@OwnShop() shop: Shop, @Body() details: ShopDto) {
    await this.shops.update(shop, details);
    return backTo(shop);
  }

  @Post('webhook')
  @Redirect()
  async saveWebhook(@OwnShop() shop: Shop, @Body() webhook: WebhookDto) {
    await this.webhooks.configure(shop, webhook.url);
    return backTo(shop);
  }

  @Post('webhook/ping')
  @HttpCode(200)
  @Render('delivery')
  async ping(@OwnShop() shop: Shop) {
    return { title: 'Webhook delivery', reply: await this.webhooks.deliver(shop, 'ping', {}) };
  }
}
