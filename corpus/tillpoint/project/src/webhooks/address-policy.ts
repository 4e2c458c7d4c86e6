import { lookup } from 'node:dns';
import { BlockList, isIP, LookupFunction } from 'node:net';
import { environment } from '../common/environment';

const RESERVED_RANGES = [
  '0.0.0.0/8',
  '10.0.0.0/8',
  '100.64.0.0/10',
  '127.0.0.0/8',
  '169.254.0.0/16',
  '172.16.0.0/12',
  '192.0.0.0/24',
  '192.168.0.0/16',
  '198.18.0.0/15',
  '224.0.0.0/3',
];

const reserved = new BlockList();
for (const range of RESERVED_RANGES) {
  const [network, prefix] = range.split('/');
  reserved.addSubnet(network, Number(prefix));
}

function mayCall(address: string): boolean {
  return environment.webhookLanAddresses.includes(address) || !reserved.check(address);
}

/** Webhooks go over IPv4. A host name is judged when it is resolved. */
export function isDeliverable(url: URL): boolean {
  if (!['http:', 'https:'].includes(url.protocol) || url.hostname.startsWith('[')) return false;
  return !isIP(url.hostname) || mayCall(url.hostname);
}

export const publicLookup: LookupFunction = (hostname, options, callback) => {
  lookup(hostname, { family: 4 }, (error, address, family) => {
    if (error || !mayCall(address)) return callback(error ?? new Error(`${hostname} is not a public host`), '');
    return options.all ? callback(null, [{ address, family }]) : callback(null, address, family);
  });
};
