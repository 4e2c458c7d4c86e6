import { db, one } from "./db";
import { Problem } from "./http";

type Section = { [name: string]: Section | string };

const MAX_DEPTH = 3;
const MAX_SIZE = 20_000;

function load(plotId: number): Section {
  return JSON.parse(one<{ plan: string }>("SELECT plan FROM plots WHERE id = ?", plotId)!.plan);
}

export function describePlan(plotId: number) {
  const plan = load(plotId);
  return { motto: plan.motto ?? "", watering: plan.watering ?? "", beds: plan.beds ?? {} };
}

/** Sets one field, named like "beds.north.crop", and leaves the rest of the plan as it was. */
export function revisePlan(plotId: number, field: string, value: string): void {
  const names = field.split(".");
  if (names.length > MAX_DEPTH || names.includes("")) {
    throw new Problem(400, "That is not a field of a planting plan");
  }

  const plan = load(plotId);
  let section = plan;
  for (const name of names.slice(0, -1)) {
    if (typeof section[name] !== "object") section[name] = {};
    section = section[name] as Section;
  }
  section[names[names.length - 1]] = value;

  const saved = JSON.stringify(plan);
  if (saved.length > MAX_SIZE) throw new Problem(400, "The plan is full");
  db.run("UPDATE plots SET plan = ? WHERE id = ?", [saved, plotId]);
}
