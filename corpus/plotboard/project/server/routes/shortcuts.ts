import { Router } from "express";
import { config } from "../config";
import { mapAddress, returnAddress } from "../links";

export const shortcuts = Router();

const YEAR = 365 * 24 * 60 * 60 * 1000;

shortcuts.get("/p/:code", (req, res) => {
  const address = mapAddress(req.params.code);
  res.redirect(address);
});

// Older members still reckon their plots in square rods.
shortcuts.get("/units/:system", (req, res) => {
  const back = returnAddress(req.query.back);
  const system = req.params.system === "rods" ? "rods" : "metres";
  res.cookie("units", system, { ...config.cookie, maxAge: YEAR });
  res.redirect(back);
});
