import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';

@Entity('quotes')
export class Quote {
  @PrimaryGeneratedColumn()
  id: number;

  @Column()
  accountId: number;

  @Column()
  origin: string;

  @Column()
  destination: string;

  @Column()
  carrier: string;

  @Column()
  chargeableKg: number;

  @Column()
  priceCents: number;

  @Column({ type: 'integer', nullable: true })
  resaleCents: number | null;

  @Column()
  expiresAt: Date;

  @Column({ default: false })
  booked: boolean;
}
