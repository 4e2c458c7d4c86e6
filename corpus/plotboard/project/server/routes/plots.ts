import express, { Router, type Request } from "express";
import { db, one } from "../db";
import { Problem, text } from "../http";
import { Album, PHOTO_TYPES } from "../photos";
import { describePlan, revisePlan } from "../plans";

export const plots = Router();

interface Plot {
  id: number;
  code: string;
  area: number;
  holder: string | null;
}

const PLOTS = "SELECT p.id, p.code, p.area, m.handle AS holder FROM plots p LEFT JOIN members m ON m.id = p.holder_id";

function plotAt(req: Request): Plot {
  const plot = one<Plot>(`${PLOTS} WHERE p.code = ?`, String(req.params.code));
  if (!plot) throw new Problem(404, "No such plot");
  return plot;
}

function ownPlot(req: Request): Plot {
  const plot = plotAt(req);
  if (plot.holder !== req.member.handle) throw new Problem(403, "That is not your plot");
  return plot;
}

plots.get("/", (_req, res) => {
  res.json(db.all(`${PLOTS} ORDER BY p.id`));
});

plots.get("/:code", (req, res) => {
  const plot = plotAt(req);
  const journal = db.all("SELECT id, body, written FROM entries WHERE plot_id = ? ORDER BY id DESC LIMIT 50", [
    plot.id,
  ]);
  res.json({ ...plot, plan: describePlan(plot.id), journal });
});

plots.post("/:code/tenancy", (req, res) => {
  const result = db.run("UPDATE OR IGNORE plots SET holder_id = ? WHERE id = ? AND holder_id IS NULL", [
    req.member.id,
    plotAt(req).id,
  ]);
  if (!result.changes) throw new Problem(409, "The plot is taken, or you already have one");
  res.status(204).end();
});

plots.delete("/:code/tenancy", (req, res) => {
  const plot = req.member.steward ? plotAt(req) : ownPlot(req);
  db.run("UPDATE plots SET holder_id = NULL, plan = '{}' WHERE id = ?", [plot.id]);
  res.status(204).end();
});

plots.patch("/:code/plan", (req, res) => {
  const plot = ownPlot(req);
  const field = text(req.body?.field, "Field", 80);
  revisePlan(plot.id, field, text(req.body.value, "Value", 200));
  res.json(describePlan(plot.id));
});

plots.post("/:code/journal", (req, res) => {
  const plot = ownPlot(req);
  const body = text(req.body?.body, "An entry", 4000);
  const result = db.run("INSERT INTO entries (plot_id, body) VALUES (?, ?)", [plot.id, body]);
  res.status(201).json({ id: Number(result.lastInsertRowid) });
});

plots.delete("/:code/journal/:entry", (req, res) => {
  db.run("DELETE FROM entries WHERE id = ? AND plot_id = ?", [req.params.entry, ownPlot(req).id]);
  res.status(204).end();
});

plots.post("/:code/photos", express.raw({ type: PHOTO_TYPES, limit: "4mb" }), async (req, res) => {
  const plot = ownPlot(req);
  if (!Buffer.isBuffer(req.body)) throw new Problem(415, "Send the picture as the request body");
  const label = text(req.query.label, "Label", 100);
  const name = await new Album(plot.id).add(label, req.get("content-type") ?? "", req.body);
  res.status(201).json({ url: `/api/plots/${plot.code}/photos/${name}` });
});

plots.get("/:code/photos/:name", async (req, res) => {
  const album = new Album(plotAt(req).id);
  const photo = await album.open(req.params.name);
  res.type(photo.type).set("Cache-Control", "private, max-age=86400").send(photo.bytes);
});
