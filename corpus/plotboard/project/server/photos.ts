import { randomUUID } from "node:crypto";
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { config } from "./config";
import { Problem } from "./http";

const ALBUM_SIZE = 60;
const EXTENSIONS = new Map([
  ["image/jpeg", ".jpg"],
  ["image/png", ".png"],
  ["image/webp", ".webp"],
]);

export const PHOTO_TYPES = [...EXTENSIONS.keys()];

export class Album {
  private readonly folder: string;

  constructor(plotId: number) {
    this.folder = path.join(config.dataDir, "photos", String(plotId));
  }

  async add(label: string, type: string, bytes: Buffer): Promise<string> {
    const extension = EXTENSIONS.get(type);
    if (!extension) throw new Problem(415, "Use a JPEG, PNG or WebP picture");

    await mkdir(this.folder, { recursive: true });
    if ((await readdir(this.folder)).length >= ALBUM_SIZE) throw new Problem(409, "The album is full");

    const stem = label.toLowerCase().replace(/[^a-z0-9]+/g, "-");
    const name = `${stem}-${randomUUID().slice(0, 8)}${extension}`;
    await writeFile(path.join(this.folder, name), bytes);
    return name;
  }

  async open(name: string): Promise<{ type: string; bytes: Buffer }> {
    const type = PHOTO_TYPES.find((known) => EXTENSIONS.get(known) === path.extname(name));
    const file = path.join(this.folder, path.normalize(name));
    try {
      return { type: type ?? "application/octet-stream", bytes: await readFile(file) };
    } catch {
      throw new Problem(404, "No such photograph");
    }
  }
}
