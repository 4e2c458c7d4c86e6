import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import type { Request, RequestHandler, Response } from "express";
import { config } from "./config";
import { db, one } from "./db";
import { Problem } from "./http";
import type { Member } from "./members";

declare global {
  namespace Express {
    interface Request {
      member: Member & { csrf: string };
    }
  }
}

const COOKIE = "plotboard";
const LIFETIME = 14 * 24 * 60 * 60 * 1000;

const digest = (token: unknown) =>
  createHash("sha256")
    .update(typeof token === "string" ? token : "")
    .digest();

export function openSession(res: Response, memberId: number): void {
  const token = randomBytes(32).toString("base64url");
  db.run("DELETE FROM sessions WHERE expires < ?", [Date.now()]);
  db.run("INSERT INTO sessions VALUES (?, ?, ?, ?)", [
    digest(token).toString("hex"),
    memberId,
    randomBytes(24).toString("base64url"),
    Date.now() + LIFETIME,
  ]);
  res.cookie(COOKIE, token, { ...config.cookie, maxAge: LIFETIME });
}

export function closeSession(req: Request, res: Response): void {
  db.run("DELETE FROM sessions WHERE digest = ?", [digest(req.cookies[COOKIE]).toString("hex")]);
  res.clearCookie(COOKIE, config.cookie);
}

export const membersOnly: RequestHandler = (req, _res, next) => {
  const member = one<Request["member"]>(
    `SELECT m.id, m.handle, m.steward, s.csrf
     FROM sessions s JOIN members m ON m.id = s.member_id
     WHERE s.digest = ? AND s.expires > ?`,
    digest(req.cookies[COOKIE]).toString("hex"),
    Date.now(),
  );
  if (!member) throw new Problem(401, "Please sign in");

  const reading = req.method === "GET" || req.method === "HEAD";
  if (!reading && !timingSafeEqual(digest(req.get("x-csrf-token")), digest(member.csrf))) {
    throw new Problem(403, "Reload the page and try again");
  }
  req.member = member;
  next();
};
