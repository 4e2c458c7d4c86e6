import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { LanesController } from '../rates/lanes.controller';
import { Quote } from './quote.entity';
import { QuotesController } from './quotes.controller';
import { QuotesService } from './quotes.service';

@Module({
  imports: [TypeOrmModule.forFeature([Quote])],
  controllers: [LanesController, QuotesController],
  providers: [QuotesService],
  exports: [QuotesService],
})
export class QuotesModule {}
