export const MODES = ['air', 'sea', 'road'] as const;
export type Mode = (typeof MODES)[number];

export interface Lane {
  origin: string;
  destination: string;
  mode: Mode;
  carrier: string;
  centsPerKg: number;
  minimumCents: number;
}

/** Places are UN/LOCODEs. */
export const LANES: readonly Lane[] = [
  { origin: 'NLRTM', destination: 'USNYC', mode: 'sea', carrier: 'Bluewake', centsPerKg: 14, minimumCents: 18000 },
  { origin: 'NLRTM', destination: 'SGSIN', mode: 'sea', carrier: 'Bluewake', centsPerKg: 11, minimumCents: 16000 },
  { origin: 'NLRTM', destination: 'ITMIL', mode: 'road', carrier: 'Alpenweg', centsPerKg: 32, minimumCents: 7500 },
  { origin: 'DEFRA', destination: 'USNYC', mode: 'air', carrier: 'Kestrel', centsPerKg: 310, minimumCents: 9500 },
  { origin: 'DEFRA', destination: 'SGSIN', mode: 'air', carrier: 'Kestrel', centsPerKg: 365, minimumCents: 9500 },
];

const KG_PER_CUBIC_METRE: Record<Mode, number> = { air: 167, road: 333, sea: 1000 };

/** Carriers charge for the actual weight or the volumetric weight, whichever is greater. */
export function chargeableKg(mode: Mode, weightKg: number, volumeM3: number): number {
  return Math.ceil(Math.max(weightKg, volumeM3 * KG_PER_CUBIC_METRE[mode]));
}

export function priceCents(lane: Lane, kg: number, discountPercent: number): number {
  const listPrice = Math.max(lane.minimumCents, kg * lane.centsPerKg);
  return Math.round((listPrice * (100 - discountPercent)) / 100);
}
