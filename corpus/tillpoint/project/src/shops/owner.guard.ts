import { CanActivate, createParamDecorator, ExecutionContext, Injectable, NotFoundException } from '@nestjs/common';
import { Request, Response } from 'express';
import { Shop } from '../common/database';
import { ShopsService } from './shops.service';

export const OwnShop = createParamDecorator((_data, context: ExecutionContext): Shop => {
  return context.switchToHttp().getResponse<Response>().locals.shop;
});

/** Loads the shop named by `:shopId`, for its owner. */
@Injectable()
export class OwnerGuard implements CanActivate {
  constructor(private readonly shops: ShopsService) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const shopId = Number(context.switchToHttp().getRequest<Request>().params.shopId);
    if (!Number.isSafeInteger(shopId)) throw new NotFoundException('No such shop');

    const { locals } = context.switchToHttp().getResponse<Response>();
    locals.shop = await this.shops.find(shopId);
    return locals.shop.ownerId === locals.session.accountId;
  }
}
