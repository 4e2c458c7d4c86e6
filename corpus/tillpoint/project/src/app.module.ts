import { Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { JwtModule } from '@nestjs/jwt';
import { ThrottlerGuard, ThrottlerModule } from '@nestjs/throttler';
import { AccountsController } from './accounts/accounts.controller';
import { AccountsService } from './accounts/accounts.service';
import { AuthGuard } from './accounts/auth.guard';
import { CardPageController, CardsController } from './cards/cards.controller';
import { CardsService } from './cards/cards.service';
import { Database } from './common/database';
import { environment } from './common/environment';
import { LoyaltyController, WalletController } from './loyalty/loyalty.controller';
import { LoyaltyService } from './loyalty/loyalty.service';
import { ReceiptsService } from './sales/receipts.service';
import { SalesController } from './sales/sales.controller';
import { SalesService } from './sales/sales.service';
import { BackOfficeController } from './shops/back-office.controller';
import { DirectoryController } from './shops/directory.controller';
import { ShopsService } from './shops/shops.service';
import { OutboundClient } from './webhooks/outbound.client';
import { WebhooksService } from './webhooks/webhooks.service';

@Module({
  imports: [
    JwtModule.register({
      secret: environment.jwtSecret,
      signOptions: { algorithm: 'HS256', expiresIn: '12h' },
      verifyOptions: { algorithms: ['HS256'] },
    }),
    ThrottlerModule.forRoot([{ ttl: 60_000, limit: 300 }]),
  ],
  controllers: [
    AccountsController,
    DirectoryController,
    BackOfficeController,
    CardsController,
    CardPageController,
    SalesController,
    LoyaltyController,
    WalletController,
  ],
  providers: [
    { provide: APP_GUARD, useClass: ThrottlerGuard },
    { provide: APP_GUARD, useClass: AuthGuard },
    Database,
    AccountsService,
    ShopsService,
    CardsService,
    SalesService,
    ReceiptsService,
    LoyaltyService,
    WebhooksService,
    OutboundClient,
  ],
})
export class AppModule {}
