import http, { IncomingMessage } from 'node:http';
import https from 'node:https';
import { Injectable } from '@nestjs/common';
import { isDeliverable, publicLookup } from './address-policy';

export interface Reply {
  status?: number;
  excerpt: string;
}

const MAX_REDIRECTS = 3;
const EXCERPT_LENGTH = 300;
const TIMEOUT = 5000;

@Injectable()
export class OutboundClient {
  async post(address: string, headers: Record<string, string>, body: string): Promise<Reply> {
    let url = new URL(address);
    if (!isDeliverable(url)) throw new Error(`Cannot deliver to ${url.host}`);

    // Hosted accounting packages often move their endpoints and leave a redirect behind.
    for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
      const response = await this.send(url, headers, body);
      const {
        statusCode: status = 0,
        headers: { location },
      } = response;
      if (!location || ![301, 302, 307, 308].includes(status)) {
        return { status, excerpt: await this.excerptOf(response) };
      }
      response.destroy();
      url = new URL(location, url);
    }
    throw new Error('Too many redirects');
  }

  private send(url: URL, headers: Record<string, string>, body: string): Promise<IncomingMessage> {
    const transport = url.protocol === 'https:' ? https : http;
    const options = { method: 'POST', headers, lookup: publicLookup, signal: AbortSignal.timeout(TIMEOUT) };
    return new Promise((resolve, reject) => {
      transport.request(url, options, resolve).on('error', reject).end(body);
    });
  }

  private async excerptOf(response: IncomingMessage): Promise<string> {
    let text = '';
    for await (const chunk of response.setEncoding('utf8')) {
      text += chunk;
      if (text.length >= EXCERPT_LENGTH) break;
    }
    return text.slice(0, EXCERPT_LENGTH);
  }
}
