import { Type } from 'class-transformer';
import { IsInt, IsOptional, IsString, Length, Max, MaxLength, Min } from 'class-validator';

export class DirectoryQuery {
  @IsOptional()
  @IsString()
  @MaxLength(100)
  name?: string;

  @IsOptional()
  @IsString()
  @MaxLength(100)
  town?: string;
}

export class ShopDto {
  @IsString()
  @Length(1, 100)
  name: string;

  @IsString()
  @Length(1, 100)
  town: string;

  /** Points earned for each whole unit of currency spent. */
  @Type(() => Number)
  @IsInt()
  @Min(1)
  @Max(20)
  pointsRate: number;
}

export class WebhookDto {
  @IsString()
  @MaxLength(300)
  url: string;
}
