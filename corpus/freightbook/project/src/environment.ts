import { resolve } from 'node:path';

export const environment = {
  port: Number(process.env.PORT ?? 8300),
  dataDir: resolve(process.env.DATA_DIR ?? 'storage'),
  operationsKey: process.env.OPERATIONS_KEY ?? '',
  requestsPerMinute: Number(process.env.REQUESTS_PER_MINUTE ?? 120),
} as const;
