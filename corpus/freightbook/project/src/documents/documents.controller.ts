import { Body, Controller, Get, Param, ParseIntPipe, Post, StreamableFile, UseGuards } from '@nestjs/common';
import { ShipperGuard } from '../shipments/shipper.guard';
import { DocumentDto } from './documents.dto';
import { DocumentsService } from './documents.service';

@Controller('shipments/:id/documents')
@UseGuards(ShipperGuard)
export class DocumentsController {
  constructor(private readonly documents: DocumentsService) {}

  @Get()
  list(@Param('id', ParseIntPipe) id: number) {
    return this.documents.list(id);
  }

  @Post()
  file(@Param('id', ParseIntPipe) id: number, @Body() document: DocumentDto) {
    return this.documents.file(id, document);
  }

  @Get('bundle')
  async bundle(@Param('id', ParseIntPipe) id: number) {
    const archive = await this.documents.bundle(id);
    return new StreamableFile(archive, {
      type: 'application/gzip',
      disposition: `attachment; filename=FB${id}.tar.gz`,
    });
  }
}
