import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { environment } from '../environment';

export function generateKey(): string {
  return `fb_${randomBytes(32).toString('base64url')}`;
}

export function digestOf(key: string): string {
  return createHash('sha256').update(key).digest('hex');
}

export function isOperationsKey(key: string): boolean {
  const expected = environment.operationsKey;
  return expected.length >= 32 && timingSafeEqual(Buffer.from(digestOf(key)), Buffer.from(digestOf(expected)));
}
