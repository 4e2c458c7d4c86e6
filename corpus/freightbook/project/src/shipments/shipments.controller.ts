import { Body, Controller, Get, HttpCode, Param, ParseIntPipe, Post, Put, Query, UseGuards } from '@nestjs/common';
import { Account } from '../accounts/account.entity';
import { Caller } from '../auth/decorators';
import { ShipmentSearch } from './shipment-search';
import { BookingDto, ConsigneeDto, ShipmentFilterDto } from './shipments.dto';
import { ShipmentsService } from './shipments.service';
import { ShipperGuard } from './shipper.guard';

@Controller('shipments')
export class ShipmentsController {
  constructor(
    private readonly shipments: ShipmentsService,
    private readonly search: ShipmentSearch,
  ) {}

  @Get()
  list(@Caller() account: Account, @Query() filter: ShipmentFilterDto) {
    return this.search.page(account.id, filter);
  }

  @Post()
  book(@Caller() account: Account, @Body() booking: BookingDto) {
    return this.shipments.book(account, booking);
  }

  @Get(':id')
  @UseGuards(ShipperGuard)
  show(@Param('id', ParseIntPipe) id: number) {
    return this.shipments.get(id);
  }

  @Put(':id/consignee')
  @HttpCode(204)
  changeConsignee(@Param('id', ParseIntPipe) id: number, @Body() consignee: ConsigneeDto) {
    return this.shipments.changeConsignee(id, consignee);
  }

  @Post(':id/cancellation')
  @UseGuards(ShipperGuard)
  cancel(@Param('id', ParseIntPipe) id: number) {
    return this.shipments.cancel(id);
  }
}
