import { Body, Controller, Param, ParseIntPipe, Post } from '@nestjs/common';
import { Audience } from '../auth/decorators';
import { MilestoneDto, PaymentDto } from './shipments.dto';
import { ShipmentsService } from './shipments.service';

@Controller('operations/shipments/:id')
@Audience('operations')
export class OperationsController {
  constructor(private readonly shipments: ShipmentsService) {}

  @Post('milestones')
  addMilestone(@Param('id', ParseIntPipe) id: number, @Body() milestone: MilestoneDto) {
    return this.shipments.addMilestone(id, milestone);
  }

  @Post('payment')
  recordPayment(@Param('id', ParseIntPipe) id: number, @Body() payment: PaymentDto) {
    return this.shipments.recordPayment(id, payment.paymentReference);
  }
}
