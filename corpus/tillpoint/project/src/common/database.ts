import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Injectable } from '@nestjs/common';
import { Generated, Kysely, Selectable, SqliteDialect } from 'kysely';
import Sqlite from 'libsql';
import { environment } from './environment';

interface Tables {
  accounts: { id: Generated<number>; email: string; passwordHash: string; generation: Generated<number> };
  shops: {
    id: Generated<number>;
    ownerId: number;
    name: string;
    town: string;
    pointsRate: Generated<number>;
    webhookUrl: Generated<string>;
    webhookSecret: string;
  };
  memberships: { id: Generated<number>; shopId: number; accountId: number; points: Generated<number> };
  cards: { code: string; shopId: number; holderId: number | null; balance: number; message: string; issuedAt: number };
  sales: { shopId: number; reference: string; till: string; department: string; amount: number; soldAt: number };
}

export type Shop = Selectable<Tables['shops']>;
export type Sale = Selectable<Tables['sales']>;
export type Connection = Kysely<Tables>;

function open() {
  mkdirSync(environment.dataDir, { recursive: true });
  const database = new Sqlite(join(environment.dataDir, 'tillpoint.sqlite'));
  database.exec(`
    create table if not exists accounts (
      id integer primary key, email text not null unique, passwordHash text not null,
      generation integer not null default 0);
    create table if not exists shops (
      id integer primary key, ownerId integer not null references accounts,
      name text not null, town text not null, pointsRate integer not null default 1,
      webhookUrl text not null default '', webhookSecret text not null);
    create table if not exists memberships (
      id integer primary key, shopId integer not null references shops,
      accountId integer not null references accounts,
      points integer not null default 0 check (points >= 0), unique (shopId, accountId));
    create table if not exists cards (
      code text primary key, shopId integer not null references shops,
      holderId integer references accounts, balance integer not null check (balance >= 0),
      message text not null, issuedAt integer not null);
    create table if not exists sales (
      shopId integer not null references shops, reference text not null, till text not null,
      department text not null, amount integer not null, soldAt integer not null,
      primary key (shopId, reference));
  `);
  return database;
}

@Injectable()
export class Database extends Kysely<Tables> {
  constructor() {
    super({ dialect: new SqliteDialect({ database: open() }) });
  }
}
