import { db, one, transaction } from "./db";
import { Problem } from "./http";

const ON_OFFER = `
  SELECT s.id, s.crop, s.variety, s.packets, m.handle AS giver
  FROM swaps s JOIN members m ON m.id = s.giver_id
  WHERE s.packets > 0`;

const ORDERS = new Map([
  ["newest", "s.id DESC"],
  ["crop", "s.crop, s.variety"],
  ["plenty", "s.packets DESC"],
]);

export function browse(search: string, order: string) {
  const sorting = ORDERS.get(order) ?? "s.id DESC";
  return db.all(`${ON_OFFER} AND s.crop || ' ' || s.variety LIKE ? ORDER BY ${sorting} LIMIT 100`, [`%${search}%`]);
}

export function offer(giverId: number, crop: string, variety: string, packets: number): number {
  const result = db.run("INSERT INTO swaps (giver_id, crop, variety, packets) VALUES (?, ?, ?, ?)", [
    giverId,
    crop.toLowerCase(),
    variety,
    packets,
  ]);
  return Number(result.lastInsertRowid);
}

/** Each member may take one packet of an offer. */
export function claim(swapId: number, memberId: number): void {
  transaction(() => {
    if (!one("SELECT 1 FROM swaps WHERE id = ? AND packets > 0", swapId)) {
      throw new Problem(404, "That seed has gone");
    }
    if (!db.run("INSERT OR IGNORE INTO claims VALUES (?, ?)", [swapId, memberId]).changes) {
      throw new Problem(409, "You already have a packet of this");
    }
    db.run("UPDATE swaps SET packets = packets - 1 WHERE id = ?", [swapId]);
  });
}

export function saveWishes(memberId: number, crops: string[]): void {
  transaction(() => {
    db.run("DELETE FROM wishes WHERE member_id = ?", [memberId]);
    for (const crop of crops) {
      db.run("INSERT OR IGNORE INTO wishes VALUES (?, ?)", [memberId, crop.toLowerCase()]);
    }
  });
}

export function wishesOf(memberId: number): string[] {
  return db.all("SELECT crop FROM wishes WHERE member_id = ?", [memberId]).map((row) => row.crop as string);
}

/** Other members' offers of anything on this member's wish list. */
export function matchesFor(memberId: number) {
  const wishes = wishesOf(memberId);
  const wanted = wishes.map((crop) => `'${crop}'`).join(", ");
  return db.all(`${ON_OFFER} AND s.giver_id <> ? AND s.crop IN (${wanted}) LIMIT 100`, [memberId]);
}
