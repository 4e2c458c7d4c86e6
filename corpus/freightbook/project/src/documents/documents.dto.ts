import { IsBase64, IsIn, MaxLength } from 'class-validator';

export class DocumentDto {
  @IsIn(['commercial-invoice', 'packing-list', 'certificate-of-origin', 'export-declaration'])
  kind: string;

  @IsIn(['pdf', 'csv', 'xml'])
  format: string;

  @IsBase64()
  @MaxLength(900_000)
  content: string;
}
