import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { QuotesModule } from '../quotes/quotes.module';
import { OperationsController } from './operations.controller';
import { ShipmentSearch } from './shipment-search';
import { Shipment } from './shipment.entity';
import { ShipmentsController } from './shipments.controller';
import { ShipmentsService } from './shipments.service';

@Module({
  imports: [TypeOrmModule.forFeature([Shipment]), QuotesModule],
  controllers: [ShipmentsController, OperationsController],
  providers: [ShipmentsService, ShipmentSearch],
  exports: [ShipmentsService],
})
export class ShipmentsModule {}
