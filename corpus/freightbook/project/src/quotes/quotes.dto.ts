import { IsIn, IsInt, IsNumber, IsPositive, Matches, Max } from 'class-validator';
import { Mode, MODES } from '../rates/tariff';

const LOCODE = /^[A-Z]{2}[A-Z2-9]{3}$/;

export class ConsignmentDto {
  @Matches(LOCODE)
  origin: string;

  @Matches(LOCODE)
  destination: string;

  @IsIn(MODES)
  mode: Mode;

  @IsInt()
  @IsPositive()
  @Max(500)
  pieces: number;

  @IsNumber()
  @IsPositive()
  @Max(24000)
  weightKg: number;

  @IsNumber()
  @IsPositive()
  @Max(67)
  volumeM3: number;
}
