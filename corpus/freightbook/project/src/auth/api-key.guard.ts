import { CanActivate, ExecutionContext, Injectable, UnauthorizedException } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { AccountsService } from '../accounts/accounts.service';
import { isOperationsKey } from './api-keys';
import { Audience, KeyedRequest } from './decorators';

@Injectable()
export class ApiKeyGuard implements CanActivate {
  constructor(
    private readonly reflector: Reflector,
    private readonly accounts: AccountsService,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const audience = this.reflector.getAllAndOverride(Audience, [context.getHandler(), context.getClass()]);
    if (audience === 'anyone') {
      return true;
    }

    const request = context.switchToHttp().getRequest<KeyedRequest>();
    const key = request.header('x-api-key') ?? '';
    if (audience === 'operations') {
      return isOperationsKey(key);
    }

    const account = await this.accounts.findByKey(key);
    if (!account) {
      throw new UnauthorizedException('Send a valid key in X-Api-Key');
    }
    request.account = account;
    return true;
  }
}
