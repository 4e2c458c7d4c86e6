import { randomBytes, scrypt, timingSafeEqual } from "node:crypto";
import { promisify } from "node:util";
import { db, one } from "./db";

export interface Member {
  id: number;
  handle: string;
  steward: number;
}

const derive = promisify<string, string, number, Buffer>(scrypt);

/** Returns nothing when the handle is taken. */
export async function enrol(
  handle: string,
  phone: string,
  password: string,
  steward = false,
): Promise<number | undefined> {
  const salt = randomBytes(16).toString("hex");
  const hash = await derive(password, salt, 32);
  const result = db.run("INSERT OR IGNORE INTO members (handle, phone, password_hash, steward) VALUES (?, ?, ?, ?)", [
    handle,
    phone,
    `${salt}:${hash.toString("hex")}`,
    Number(steward),
  ]);
  return result.changes ? Number(result.lastInsertRowid) : undefined;
}

export async function identify(handle: string, password: string): Promise<number | undefined> {
  const row = one<{ id: number; password_hash: string }>(
    "SELECT id, password_hash FROM members WHERE handle = ?",
    handle,
  );
  if (!row) return undefined;
  const [salt, expected] = row.password_hash.split(":");
  const actual = await derive(password, salt, 32);
  return timingSafeEqual(actual, Buffer.from(expected, "hex")) ? row.id : undefined;
}
