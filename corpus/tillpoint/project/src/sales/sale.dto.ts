import { IsInt, IsOptional, IsString, Length, Matches, Max, MaxLength, Min } from 'class-validator';

export class SaleDto {
  /** The till's own number for the sale, such as "T2-000481". */
  @Matches(/^[A-Z0-9][A-Z0-9-]+/)
  @MaxLength(120)
  reference: string;

  @IsString()
  @Length(1, 40)
  till: string;

  @IsString()
  @Length(1, 40)
  department: string;

  @IsInt()
  @Min(1)
  @Max(10_000_000)
  amount: number;

  @IsOptional()
  @IsInt()
  memberNumber?: number;
}
