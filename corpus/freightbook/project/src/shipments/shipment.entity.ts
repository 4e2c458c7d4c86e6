import { Column, CreateDateColumn, Entity, PrimaryGeneratedColumn } from 'typeorm';

export const STATUSES = ['booked', 'collected', 'in-transit', 'delivered', 'cancelled'] as const;
export type Status = (typeof STATUSES)[number];

@Entity('shipments')
export class Shipment {
  @PrimaryGeneratedColumn()
  id: number;

  @Column()
  accountId: number;

  /** The shipper's own order number. */
  @Column()
  reference: string;

  @Column()
  origin: string;

  @Column()
  destination: string;

  @Column()
  carrier: string;

  @Column({ type: 'varchar', default: 'booked' })
  status: Status;

  @Column()
  priceCents: number;

  @Column({ type: 'varchar', nullable: true })
  paymentReference: string | null;

  @Column()
  consigneeName: string;

  @Column()
  consigneeAddress: string;

  @Column({ default: false })
  tailLift: boolean;

  @Column({ default: '' })
  driverNotes: string;

  @Column({ type: 'simple-json', default: '[]' })
  milestones: { status: Status; place: string; at: string }[];

  @CreateDateColumn()
  bookedAt: Date;
}
