import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';

@Entity('accounts')
export class Account {
  @PrimaryGeneratedColumn()
  id: number;

  @Column()
  company: string;

  @Column()
  billingEmail: string;

  @Column({ unique: true, select: false })
  keyDigest: string;

  /** Negotiated with the sales team. */
  @Column({ default: 0 })
  discountPercent: number;

  @Column({ default: '' })
  resaleFormula: string;
}
