import { Body, Controller, Get, Post, Query, Redirect, Res } from '@nestjs/common';
import { Response } from 'express';
import { AccountId, Public } from '../accounts/auth.guard';
import { describeResults } from './directory.presenter';
import { DirectoryQuery, ShopDto } from './shops.dto';
import { ShopsService } from './shops.service';

@Controller()
export class DirectoryController {
  constructor(private readonly shops: ShopsService) {}

  @Public()
  @Get()
  async directory(@Query() query: DirectoryQuery, @Res() response: Response) {
    const shops = await this.shops.search(query);
    const summary = describeResults(shops.length, query);
    const title = shops.length ? 'Find a shop' : 'Nothing found';

    response.render('directory', { title, query, shops, summary });
  }

  @Post('shops')
  @Redirect()
  async open(@AccountId() accountId: number, @Body() form: ShopDto) {
    const { id } = await this.shops.open(accountId, form);
    return { url: `/office/${id}`, statusCode: 303 };
  }
}
