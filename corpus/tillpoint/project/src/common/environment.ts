import { randomBytes } from 'node:crypto';
import { resolve } from 'node:path';

const { env } = process;

export const environment = {
  port: Number(env.PORT ?? 4300),
  dataDir: resolve(env.DATA_DIR ?? 'data'),
  jwtSecret: env.JWT_SECRET ?? randomBytes(48).toString('base64'),
  behindTls: env.BEHIND_TLS === 'true',
  webhookLanAddresses: env.WEBHOOK_LAN_ADDRESSES?.split(',') ?? [],
  loginsPerMinute: Number(env.LOGINS_PER_MINUTE ?? 10),
};
