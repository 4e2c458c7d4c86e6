import { db } from "./db";
import { Problem } from "./http";
import type { Member } from "./members";

const BOARDS: Record<string, { title: string; byline?: string }> = {
  committee: { title: "From the committee", byline: "The committee" },
  general: { title: "Over the fence" },
  tools: { title: "Tools to lend" },
};

export function readBoards() {
  return Object.entries(BOARDS).map(([name, { title }]) => ({
    name,
    title,
    notices: db.all("SELECT id, byline, message, posted FROM notices WHERE board = ? ORDER BY id DESC LIMIT 30", [
      title,
    ]),
  }));
}

export function pinNotice(author: Member, boardName: string, message: string): void {
  if (!Object.hasOwn(BOARDS, boardName)) throw new Problem(404, "No such board");
  if (boardName === "committee" && !author.steward) {
    throw new Problem(403, "Only stewards speak for the committee");
  }
  const board = BOARDS[boardName];
  db.run("INSERT INTO notices (board, byline, message) VALUES (?, ?, ?)", [
    board.title,
    board.byline ?? author.handle,
    message,
  ]);
}

export function takeDown(member: Member, noticeId: number): void {
  const result = db.run("DELETE FROM notices WHERE id = ? AND (? OR byline = ?)", [
    noticeId,
    member.steward,
    member.handle,
  ]);
  if (!result.changes) throw new Problem(404, "No such notice of yours");
}
