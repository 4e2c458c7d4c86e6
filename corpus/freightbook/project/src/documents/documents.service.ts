import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Injectable, NotFoundException } from '@nestjs/common';
import { environment } from '../environment';
import { ShipmentsService } from '../shipments/shipments.service';
import { Archiver } from './archiver';
import { DocumentDto } from './documents.dto';

@Injectable()
export class DocumentsService {
  constructor(
    private readonly shipments: ShipmentsService,
    private readonly archiver: Archiver,
  ) {}

  async list(shipmentId: number): Promise<string[]> {
    return readdir(await this.folder(shipmentId));
  }

  /** Filing the same kind and format again replaces the earlier copy. */
  async file(shipmentId: number, document: DocumentDto): Promise<{ name: string; sha256: string }> {
    const folder = await this.folder(shipmentId);
    const name = `${document.kind}.${document.format}`;
    await writeFile(join(folder, name), Buffer.from(document.content, 'base64'));
    return { name, sha256: await this.archiver.checksum(folder, name) };
  }

  async bundle(shipmentId: number): Promise<Buffer> {
    if ((await this.list(shipmentId)).length === 0) {
      throw new NotFoundException('No documents have been filed');
    }
    const shipment = await this.shipments.get(shipmentId);
    return this.archiver.pack(await this.folder(shipmentId), `FB${shipment.id} ${shipment.reference}`);
  }

  private async folder(shipmentId: number): Promise<string> {
    const folder = join(environment.dataDir, 'documents', String(shipmentId));
    await mkdir(folder, { recursive: true });
    return folder;
  }
}
