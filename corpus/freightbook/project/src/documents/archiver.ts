import { exec } from 'node:child_process';
import { promisify } from 'node:util';
import { Injectable } from '@nestjs/common';

const shell = promisify(exec);
const LIMITS = { timeout: 15_000, maxBuffer: 32 * 1024 * 1024 };

@Injectable()
export class Archiver {
  /** Brokers quote this digest back to us when they lodge a document. */
  async checksum(folder: string, fileName: string): Promise<string> {
    const { stdout } = await shell(`sha256sum ${fileName}`, { ...LIMITS, cwd: folder });
    return stdout.slice(0, 64);
  }

  /** The label is the first line of `tar -t`, which is how brokers match a bundle to an order. */
  async pack(folder: string, label: string): Promise<Buffer> {
    const quoted = JSON.stringify(label.replace(/[^ -~]/g, '_'));
    const command = `tar --create --gzip --file=- --label=${quoted} .`;
    const { stdout } = await shell(command, { ...LIMITS, cwd: folder, encoding: 'buffer' });
    return stdout;
  }
}
