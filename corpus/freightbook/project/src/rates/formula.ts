import { UnprocessableEntityException } from '@nestjs/common';

export interface FormulaInputs {
  price: number;
  weight: number;
  pieces: number;
  mode: string;
  origin: string;
  destination: string;
}

const FUNCTIONS = { min: Math.min, max: Math.max, round: Math.round };
const INPUT_NAMES = ['price', 'weight', 'pieces', 'mode', 'origin', 'destination'];
const KNOWN_NAMES = new Set([...INPUT_NAMES, ...Object.keys(FUNCTIONS)]);

/** Refuses a formula that mentions anything but the documented inputs and functions. */
export function checkFormula(formula: string): void {
  const withoutText = formula.replace(/'[^']*'|"[^"]*"/g, '0');
  const unknown = withoutText.match(/[A-Za-z_$][\w$]*/g)?.find((name) => !KNOWN_NAMES.has(name));
  if (unknown) {
    throw new UnprocessableEntityException(`Unknown name in formula: ${unknown}`);
  }
}

/** The formula's result in whole cents, or null if it does not give a price for these inputs. */
export function applyFormula(formula: string, inputs: FormulaInputs): number | null {
  const scope = { ...FUNCTIONS, ...inputs };
  try {
    const compiled = new Function(...Object.keys(scope), `return (${formula});`);
    const cents = Math.round(Number(compiled(...Object.values(scope))));
    return Number.isSafeInteger(cents) && cents >= 0 ? cents : null;
  } catch {
    return null;
  }
}
