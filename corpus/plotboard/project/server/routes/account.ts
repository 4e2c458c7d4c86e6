import { Router } from "express";
import { rateLimit } from "express-rate-limit";
import { config } from "../config";
import { Problem, text } from "../http";
import { enrol, identify } from "../members";
import { closeSession, membersOnly, openSession } from "../session";

export const account = Router();

const attempts = rateLimit({
  windowMs: 15 * 60_000,
  limit: config.signInLimit,
  message: { error: "Too many attempts; try again later" },
});

account.post("/join", attempts, async (req, res) => {
  const handle = text(req.body?.handle, "Handle", 30);
  const phone = text(req.body.phone, "Phone number", 40);
  const password = text(req.body.password, "Password", 200);
  if (!/^[a-z][a-z0-9-]+$/.test(handle)) throw new Problem(400, "Use small letters, digits and hyphens in a handle");
  if (password.length < 10) throw new Problem(400, "Use a password of at least 10 characters");

  const id = await enrol(handle, phone, password);
  if (!id) throw new Problem(409, "That handle is taken");
  openSession(res, id);
  res.status(201).json({ handle });
});

account.post("/sign-in", attempts, async (req, res) => {
  const handle = text(req.body?.handle, "Handle", 30);
  const id = await identify(handle, text(req.body.password, "Password", 200));
  if (!id) throw new Problem(401, "Wrong handle or password");
  openSession(res, id);
  res.json({ handle });
});

account.post("/sign-out", membersOnly, (req, res) => {
  closeSession(req, res);
  res.status(204).end();
});

account.get("/me", membersOnly, (req, res) => {
  const { handle, steward, csrf } = req.member;
  res.json({ handle, steward: Boolean(steward), csrf, units: req.cookies.units === "rods" ? "rods" : "metres" });
});
