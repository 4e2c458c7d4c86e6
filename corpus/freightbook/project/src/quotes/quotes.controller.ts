import { Body, Controller, Get, Post } from '@nestjs/common';
import { Account } from '../accounts/account.entity';
import { Caller } from '../auth/decorators';
import { ConsignmentDto } from './quotes.dto';
import { QuotesService } from './quotes.service';

@Controller('quotes')
export class QuotesController {
  constructor(private readonly quotes: QuotesService) {}

  @Get()
  list(@Caller() account: Account) {
    return this.quotes.recent(account);
  }

  @Post()
  create(@Caller() account: Account, @Body() consignment: ConsignmentDto) {
    return this.quotes.create(account, consignment);
  }
}
