import { pbkdf2, randomBytes, timingSafeEqual } from 'node:crypto';
import { promisify } from 'node:util';
import { ConflictException, Injectable, UnauthorizedException } from '@nestjs/common';
import { JwtService } from '@nestjs/jwt';
import { Database } from '../common/database';

export interface Claims {
  accountId: number;
  generation: number;
  csrf: string;
}

const stretch = (password: string, salt: Buffer) => promisify(pbkdf2)(password, salt, 220_000, 64, 'sha512');

@Injectable()
export class AccountsService {
  constructor(
    private readonly db: Database,
    private readonly jwt: JwtService,
  ) {}

  async register(email: string, password: string): Promise<string> {
    const salt = randomBytes(16);
    const passwordHash = Buffer.concat([salt, await stretch(password, salt)]).toString('base64');
    const account = await this.db
      .insertInto('accounts')
      .values({ email: email.toLowerCase(), passwordHash })
      .onConflict((conflict) => conflict.doNothing())
      .returning(['id', 'generation'])
      .executeTakeFirst();
    if (!account) throw new ConflictException('That address already has an account');
    return this.tokenFor(account);
  }

  async logIn(email: string, password: string): Promise<string> {
    const account = await this.db
      .selectFrom('accounts')
      .selectAll()
      .where('email', '=', email.toLowerCase())
      .executeTakeFirst();
    const stored = account ? Buffer.from(account.passwordHash, 'base64') : randomBytes(80);
    const matches = timingSafeEqual(await stretch(password, stored.subarray(0, 16)), stored.subarray(16));
    if (!account || !matches) throw new UnauthorizedException('Wrong address or password');
    return this.tokenFor(account);
  }

  /** Ends every token issued to the account so far. */
  async logOut(accountId: number): Promise<void> {
    await this.db
      .updateTable('accounts')
      .set((eb) => ({ generation: eb('generation', '+', 1) }))
      .where('id', '=', accountId)
      .execute();
  }

  async claimsOf(token: string): Promise<Claims | undefined> {
    const claims = await this.jwt.verifyAsync<Claims>(token).catch(() => undefined);
    if (!claims) return undefined;
    const account = await this.db
      .selectFrom('accounts')
      .select('generation')
      .where('id', '=', claims.accountId)
      .executeTakeFirst();
    return account?.generation === claims.generation ? claims : undefined;
  }

  private tokenFor({ id, generation }: { id: number; generation: number }): Promise<string> {
    return this.jwt.signAsync({ accountId: id, generation, csrf: randomBytes(16).toString('hex') });
  }
}
