import { Body, Controller, Get, Param, ParseIntPipe, Post, Redirect, Render } from '@nestjs/common';
import { AccountId } from '../accounts/auth.guard';
import { CardsService } from '../cards/cards.service';
import { ShopsService } from '../shops/shops.service';
import { LoyaltyService } from './loyalty.service';

@Controller('api/memberships')
export class LoyaltyController {
  constructor(private readonly loyalty: LoyaltyService) {}

  @Get()
  list(@AccountId() accountId: number) {
    return this.loyalty.membershipsOf(accountId);
  }

  @Post(':id/transfers')
  transfer(
    @AccountId() accountId: number,
    @Param('id', ParseIntPipe) id: number,
    @Body('to', ParseIntPipe) to: number,
    @Body('points') points: number,
  ) {
    return this.loyalty.transfer(accountId, id, to, points);
  }

  @Post(':id/rewards')
  claimReward(@AccountId() accountId: number, @Param('id', ParseIntPipe) id: number) {
    return this.loyalty.claimReward(accountId, id);
  }
}

@Controller('wallet')
export class WalletController {
  constructor(
    private readonly loyalty: LoyaltyService,
    private readonly cards: CardsService,
    private readonly shops: ShopsService,
  ) {}

  @Get()
  @Render('wallet')
  async wallet(@AccountId() accountId: number) {
    return {
      title: 'Your wallet',
      memberships: await this.loyalty.membershipsOf(accountId),
      cards: await this.cards.heldBy(accountId),
      shops: await this.shops.ownedBy(accountId),
    };
  }

  @Post('memberships')
  @Redirect('/wallet', 303)
  async join(@AccountId() accountId: number, @Body('shopId', ParseIntPipe) shopId: number) {
    await this.loyalty.join(accountId, await this.shops.find(shopId));
  }
}
