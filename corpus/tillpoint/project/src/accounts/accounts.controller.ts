import { Body, Controller, Get, HttpCode, Post, Redirect, Render, Res } from '@nestjs/common';
import { Throttle } from '@nestjs/throttler';
import { IsEmail, IsString, Length } from 'class-validator';
import { Response } from 'express';
import { environment } from '../common/environment';
import { AccountsService } from './accounts.service';
import { AccountId, Public, SESSION_COOKIE } from './auth.guard';

class LoginDto {
  @IsEmail()
  email: string;

  @IsString()
  @Length(10, 128)
  password: string;
}

const COOKIE_OPTIONS = { httpOnly: true, sameSite: 'lax', secure: environment.behindTls } as const;
const LOGIN_RATE = { default: { limit: environment.loginsPerMinute } };

@Controller()
export class AccountsController {
  constructor(private readonly accounts: AccountsService) {}

  @Public()
  @Get('login')
  @Render('login')
  loginPage() {
    return { title: 'Sign in' };
  }

  @Public()
  @Throttle(LOGIN_RATE)
  @Post('login')
  @Redirect('/wallet', 303)
  async logIn(@Body() form: LoginDto, @Res({ passthrough: true }) response: Response) {
    response.cookie(SESSION_COOKIE, await this.accounts.logIn(form.email, form.password), COOKIE_OPTIONS);
  }

  @Public()
  @Throttle(LOGIN_RATE)
  @Post('register')
  @Redirect('/wallet', 303)
  async register(@Body() form: LoginDto, @Res({ passthrough: true }) response: Response) {
    response.cookie(SESSION_COOKIE, await this.accounts.register(form.email, form.password), COOKIE_OPTIONS);
  }

  @Post('logout')
  @Redirect('/', 303)
  async logOut(@AccountId() accountId: number, @Res({ passthrough: true }) response: Response) {
    await this.accounts.logOut(accountId);
    response.clearCookie(SESSION_COOKIE, COOKIE_OPTIONS);
  }

  @Public()
  @Throttle(LOGIN_RATE)
  @Post('api/token')
  @HttpCode(200)
  async token(@Body() login: LoginDto) {
    return { token: await this.accounts.logIn(login.email, login.password) };
  }
}
