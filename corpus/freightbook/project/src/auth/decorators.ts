import { createParamDecorator, ExecutionContext } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { Request } from 'express';
import type { Account } from '../accounts/account.entity';

export type KeyedRequest = Request & { account: Account };

/** Who may call a route. Routes without it are for shippers. */
export const Audience = Reflector.createDecorator<'anyone' | 'operations'>();

export const Caller = createParamDecorator(
  (_: unknown, context: ExecutionContext) => context.switchToHttp().getRequest<KeyedRequest>().account,
);
