import { IsIn, IsInt, IsOptional, IsString, Max, MaxLength, Min } from 'class-validator';

export class AmountDto {
  @IsInt()
  @Min(1)
  @Max(100_000)
  amount: number;
}

export class IssueCardDto extends AmountDto {
  @IsOptional()
  @IsString()
  @MaxLength(400)
  message?: string;
}

export class CardListQuery {
  @IsOptional()
  @IsIn(['issuedAt', 'balance'])
  sort?: 'issuedAt' | 'balance';

  @IsOptional()
  @IsString()
  direction?: 'asc' | 'desc';
}
