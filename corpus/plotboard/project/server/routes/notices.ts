import { Router } from "express";
import { pinNotice, readBoards, takeDown } from "../boards";
import { text, whole } from "../http";

export const notices = Router();

notices.get("/", (_req, res) => {
  res.json(readBoards());
});

notices.post("/", (req, res) => {
  const message = text(req.body?.message, "A notice", 1000);
  const board: string = req.body.board ?? "general";
  pinNotice(req.member, board, message);
  res.status(204).end();
});

notices.delete("/:id", (req, res) => {
  takeDown(req.member, whole(Number(req.params.id), "Notice", Number.MAX_SAFE_INTEGER));
  res.status(204).end();
});
