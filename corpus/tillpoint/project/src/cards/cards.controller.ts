import { Body, Controller, Get, Header, Param, Post, Query, Render, UseGuards } from '@nestjs/common';
import { Public } from '../accounts/auth.guard';
import { Shop } from '../common/database';
import { OwnerGuard, OwnShop } from '../shops/owner.guard';
import { AmountDto, CardListQuery, IssueCardDto } from './cards.dto';
import { CardsService } from './cards.service';

@Controller('api/shops/:shopId/cards')
@UseGuards(OwnerGuard)
export class CardsController {
  constructor(private readonly cards: CardsService) {}

  @Get()
  list(@OwnShop() shop: Shop, @Query() query: CardListQuery) {
    return this.cards.list(shop, query);
  }

  @Post()
  issue(@OwnShop() shop: Shop, @Body() card: IssueCardDto) {
    return this.cards.issue({ shopId: shop.id, holderId: null, balance: card.amount, message: card.message ?? '' });
  }

  @Post(':code/redemptions')
  redeem(@OwnShop() shop: Shop, @Param('code') code: string, @Body() { amount }: AmountDto) {
    return this.cards.redeem(shop, code, amount);
  }
}

@Public()
@Controller('cards')
export class CardPageController {
  constructor(private readonly cards: CardsService) {}

  @Get(':code')
  @Header('Cache-Control', 'no-store')
  @Render('card')
  async show(@Param('code') code: string) {
    return { title: 'Your gift card', card: await this.cards.byCode(code) };
  }
}
