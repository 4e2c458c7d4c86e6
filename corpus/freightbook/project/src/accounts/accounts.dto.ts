import { IsEmail, IsString, Length, MaxLength } from 'class-validator';

export class CompanyDetailsDto {
  @IsString()
  @Length(2, 120)
  company: string;

  @IsEmail()
  billingEmail: string;
}

export class ResaleFormulaDto {
  /** An empty formula turns resale prices off. */
  @IsString()
  @MaxLength(400)
  formula: string;
}
