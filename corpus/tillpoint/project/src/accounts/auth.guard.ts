import { timingSafeEqual } from 'node:crypto';
import {
  CanActivate,
  createParamDecorator,
  ExecutionContext,
  ForbiddenException,
  Injectable,
  SetMetadata,
  UnauthorizedException,
} from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { Request, Response } from 'express';
import { AccountsService } from './accounts.service';

export const SESSION_COOKIE = 'tillpoint_session';

export const Public = () => SetMetadata('public', true);

export const AccountId = createParamDecorator((_data, context: ExecutionContext): number => {
  return context.switchToHttp().getResponse<Response>().locals.session.accountId;
});

function sameToken(given: unknown, expected: string): boolean {
  const bytes = Buffer.from(typeof given === 'string' ? given : '');
  return bytes.length === expected.length && timingSafeEqual(bytes, Buffer.from(expected));
}

/** API routes take a bearer token. Pages take the same token from a cookie. */
@Injectable()
export class AuthGuard implements CanActivate {
  constructor(
    private readonly reflector: Reflector,
    private readonly accounts: AccountsService,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const request = context.switchToHttp().getRequest<Request>();
    const isApi = request.route.path.startsWith('/api/');
    const isForm = !isApi && request.method === 'POST';

    const token = isApi ? request.get('authorization')?.replace(/^Bearer /, '') : request.cookies[SESSION_COOKIE];
    const session = typeof token === 'string' ? await this.accounts.claimsOf(token) : undefined;
    context.switchToHttp().getResponse<Response>().locals.session = session;

    const origin = request.get('origin');
    if (isForm && origin && origin !== `${request.protocol}://${request.host}`) {
      throw new ForbiddenException('That form came from another site');
    }
    if (this.reflector.getAllAndOverride('public', [context.getHandler(), context.getClass()])) return true;

    if (!session) throw new UnauthorizedException('Sign in to continue');
    if (isForm && !sameToken(request.body?.csrf, session.csrf)) throw new ForbiddenException('That form has expired');
    return true;
  }
}
