import { Injectable } from '@nestjs/common';
import { InjectRepository } from '@nestjs/typeorm';
import { Repository } from 'typeorm';
import { digestOf, generateKey } from '../auth/api-keys';
import { checkFormula } from '../rates/formula';
import { Account } from './account.entity';
import { CompanyDetailsDto } from './accounts.dto';

@Injectable()
export class AccountsService {
  constructor(@InjectRepository(Account) private readonly accounts: Repository<Account>) {}

  async open({ company, billingEmail }: CompanyDetailsDto): Promise<{ id: number; apiKey: string }> {
    const apiKey = generateKey();
    const { id } = await this.accounts.save({ company, billingEmail, keyDigest: digestOf(apiKey) });
    return { id, apiKey };
  }

  findByKey(key: string): Promise<Account | null> {
    return this.accounts.findOneBy({ keyDigest: digestOf(key) });
  }

  async replaceKey(account: Account): Promise<{ apiKey: string }> {
    const apiKey = generateKey();
    await this.accounts.update(account.id, { keyDigest: digestOf(apiKey) });
    return { apiKey };
  }

  updateDetails(account: Account, details: CompanyDetailsDto): Promise<Account> {
    return this.accounts.save(Object.assign(account, details));
  }

  setResaleFormula(account: Account, formula: string): Promise<Account> {
    if (formula) {
      checkFormula(formula);
    }
    account.resaleFormula = formula;
    return this.accounts.save(account);
  }
}
