import { Module } from '@nestjs/common';
import { ShipmentsModule } from '../shipments/shipments.module';
import { Archiver } from './archiver';
import { DocumentsController } from './documents.controller';
import { DocumentsService } from './documents.service';

@Module({
  imports: [ShipmentsModule],
  controllers: [DocumentsController],
  providers: [Archiver, DocumentsService],
})
export class DocumentsModule {}
