import { Body, Controller, Get, Patch, Post, Put } from '@nestjs/common';
import { Audience, Caller } from '../auth/decorators';
import { Account } from './account.entity';
import { CompanyDetailsDto, ResaleFormulaDto } from './accounts.dto';
import { AccountsService } from './accounts.service';

@Controller('accounts')
export class AccountsController {
  constructor(private readonly accounts: AccountsService) {}

  @Post()
  @Audience('anyone')
  open(@Body() details: CompanyDetailsDto) {
    return this.accounts.open(details);
  }

  @Get('me')
  show(@Caller() account: Account) {
    return account;
  }

  @Patch('me')
  update(@Caller() account: Account, @Body() details: CompanyDetailsDto) {
    return this.accounts.updateDetails(account, details);
  }

  @Post('me/key')
  replaceKey(@Caller() account: Account) {
    return this.accounts.replaceKey(account);
  }

  @Put('me/resale-formula')
  setResaleFormula(@Caller() account: Account, @Body() body: ResaleFormulaDto) {
    return this.accounts.setResaleFormula(account, body.formula.trim());
  }
}
