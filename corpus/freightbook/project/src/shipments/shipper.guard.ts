import { CanActivate, ExecutionContext, Injectable, NotFoundException } from '@nestjs/common';
import { KeyedRequest } from '../auth/decorators';
import { ShipmentsService } from './shipments.service';

/** Admits the shipper of the shipment in the route's `:id`. */
@Injectable()
export class ShipperGuard implements CanActivate {
  constructor(private readonly shipments: ShipmentsService) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const request = context.switchToHttp().getRequest<KeyedRequest>();
    const id = String(request.params.id);
    if (!/^\d{1,9}$/.test(id) || !(await this.shipments.belongsTo(Number(id), request.account))) {
      throw new NotFoundException('No such shipment');
    }
    return true;
  }
}
