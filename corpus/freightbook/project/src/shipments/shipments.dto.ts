import { Transform, Type } from 'class-transformer';
import {
  ArrayMaxSize,
  IsBoolean,
  IsIn,
  IsInt,
  IsObject,
  IsOptional,
  IsString,
  Length,
  Max,
  MaxLength,
  Min,
} from 'class-validator';
import { Status, STATUSES } from './shipment.entity';

export class ConsigneeDto {
  @IsString()
  @Length(2, 120)
  consigneeName: string;

  @IsString()
  @Length(5, 300)
  consigneeAddress: string;
}

export class HandlingDto {
  @IsBoolean()
  tailLift = false;

  @IsString()
  @MaxLength(500)
  driverNotes = '';
}

export class BookingDto extends ConsigneeDto {
  @IsInt()
  quoteId: number;

  @IsString()
  @Length(1, 80)
  reference: string;

  @IsOptional()
  @IsObject()
  handling?: Partial<HandlingDto>;
}

export class ShipmentFilterDto {
  @IsOptional()
  @Transform(({ value }) => String(value).split(','))
  @ArrayMaxSize(10)
  @MaxLength(60, { each: true })
  carriers?: string[];

  @IsOptional()
  @IsIn(STATUSES)
  status?: Status;

  @IsIn(['bookedAt', 'priceCents', 'reference'])
  sort: string = 'bookedAt';

  @Type(() => Number)
  @IsInt()
  @Min(1)
  @Max(10000)
  page: number = 1;
}

export class MilestoneDto {
  @IsIn(['collected', 'in-transit', 'delivered'])
  status: Status;

  @IsString()
  @Length(2, 80)
  place: string;
}

export class PaymentDto {
  @IsString()
  @Length(4, 60)
  paymentReference: string;
}
