import { Body, Controller, Get, Param, Post, Res, UseGuards } from '@nestjs/common';
import { Response } from 'express';
import { Shop } from '../common/database';
import { OwnerGuard, OwnShop } from '../shops/owner.guard';
import { ReceiptsService } from './receipts.service';
import { SaleDto } from './sale.dto';
import { SalesService } from './sales.service';

@Controller('api/shops/:shopId')
@UseGuards(OwnerGuard)
export class SalesController {
  constructor(
    private readonly sales: SalesService,
    private readonly receipts: ReceiptsService,
  ) {}

  @Post('sales')
  record(@OwnShop() shop: Shop, @Body() sale: SaleDto) {
    return this.sales.record(shop, sale);
  }

  @Get('takings')
  takings(@OwnShop() shop: Shop) {
    return this.sales.takings(shop);
  }

  @Get('receipts/:file')
  receipt(@OwnShop() shop: Shop, @Param('file') file: string, @Res() response: Response) {
    response.sendFile(file, { root: this.receipts.folderOf(shop), cacheControl: false }, (error) => {
      if (error && !response.headersSent) response.status(404).json({ problems: ['No such receipt'] });
    });
  }
}
