import { mkdirSync } from "node:fs";
import path from "node:path";
import sqlite from "node-sqlite3-wasm";
import { config } from "./config";

type Value = string | number | null;

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS members (
    id INTEGER PRIMARY KEY, handle TEXT NOT NULL UNIQUE, phone TEXT NOT NULL,
    password_hash TEXT NOT NULL, steward INTEGER NOT NULL DEFAULT 0
  );
  CREATE TABLE IF NOT EXISTS sessions (
    digest TEXT PRIMARY KEY, member_id INTEGER NOT NULL REFERENCES members,
    csrf TEXT NOT NULL, expires INTEGER NOT NULL
  );
  CREATE TABLE IF NOT EXISTS plots (
    id INTEGER PRIMARY KEY, code TEXT NOT NULL UNIQUE, area INTEGER NOT NULL,
    holder_id INTEGER UNIQUE REFERENCES members, plan TEXT NOT NULL DEFAULT '{}'
  );
  CREATE TABLE IF NOT EXISTS entries (
    id INTEGER PRIMARY KEY, plot_id INTEGER NOT NULL REFERENCES plots,
    body TEXT NOT NULL, written TEXT NOT NULL DEFAULT CURRENT_DATE
  );
  CREATE TABLE IF NOT EXISTS swaps (
    id INTEGER PRIMARY KEY, giver_id INTEGER NOT NULL REFERENCES members,
    crop TEXT NOT NULL, variety TEXT NOT NULL, packets INTEGER NOT NULL
  );
  CREATE TABLE IF NOT EXISTS claims (
    swap_id INTEGER NOT NULL REFERENCES swaps, member_id INTEGER NOT NULL REFERENCES members,
    PRIMARY KEY (swap_id, member_id)
  );
  CREATE TABLE IF NOT EXISTS wishes (
    member_id INTEGER NOT NULL REFERENCES members, crop TEXT NOT NULL,
    PRIMARY KEY (member_id, crop)
  );
  CREATE TABLE IF NOT EXISTS notices (
    id INTEGER PRIMARY KEY, board TEXT NOT NULL, byline TEXT NOT NULL,
    message TEXT NOT NULL, posted TEXT NOT NULL DEFAULT CURRENT_DATE
  );
`;

mkdirSync(config.dataDir, { recursive: true });
export const db = new sqlite.Database(path.join(config.dataDir, "plotboard.db"));
db.exec(SCHEMA);

export function one<T>(sql: string, ...values: Value[]): T | undefined {
  return (db.get(sql, values) ?? undefined) as T | undefined;
}

export function transaction(work: () => void): void {
  db.exec("BEGIN");
  try {
    work();
    db.exec("COMMIT");
  } catch (error) {
    db.exec("ROLLBACK");
    throw error;
  }
}

/** The site is six rows of twelve plots; the ones on the ends are half plots. */
export function layOutPlots(): void {
  transaction(() => {
    for (const row of "ABCDEF") {
      for (let place = 1; place <= 12; place++) {
        const area = place === 1 || place === 12 ? 125 : 250;
        db.run("INSERT OR IGNORE INTO plots (code, area) VALUES (?, ?)", [row + place, area]);
      }
    }
  });
}
