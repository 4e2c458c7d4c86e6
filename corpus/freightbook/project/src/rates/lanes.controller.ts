import { Controller, Get } from '@nestjs/common';
import { Audience } from '../auth/decorators';
import { LANES } from './tariff';

@Controller('lanes')
@Audience('anyone')
export class LanesController {
  @Get()
  list() {
    return LANES;
  }
}
