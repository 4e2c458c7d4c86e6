import { Router } from "express";
import { lookUpVariety } from "../catalogue";
import { Problem, text, whole } from "../http";
import * as seeds from "../seeds";

export const swaps = Router();

swaps.get("/", (req, res) => {
  const search = typeof req.query.search === "string" ? req.query.search.slice(0, 60) : "";
  res.json(seeds.browse(search, String(req.query.order)));
});

swaps.post("/", (req, res) => {
  const crop = text(req.body?.crop, "Crop", 60);
  const variety = text(req.body.variety, "Variety", 200);
  const packets = whole(req.body.packets, "Packets", 50);
  res.status(201).json({ id: seeds.offer(req.member.id, crop, variety, packets) });
});

swaps.post("/lookup", async (req, res) => {
  const link = text(req.body?.link, "Link", 500);
  res.json({ variety: await lookUpVariety(link) });
});

swaps.post("/:id/claim", (req, res) => {
  seeds.claim(whole(Number(req.params.id), "Offer", Number.MAX_SAFE_INTEGER), req.member.id);
  res.status(204).end();
});

swaps.get("/wishes", (req, res) => {
  res.json({ crops: seeds.wishesOf(req.member.id), matches: seeds.matchesFor(req.member.id) });
});

swaps.put("/wishes", (req, res) => {
  const crops: unknown = req.body?.crops;
  if (!Array.isArray(crops) || crops.length > 20) throw new Problem(400, "List up to 20 crops");
  seeds.saveWishes(
    req.member.id,
    crops.map((crop) => text(crop, "Crop", 80)),
  );
  res.status(204).end();
});
