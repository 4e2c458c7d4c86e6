import type { ErrorRequestHandler } from "express";

export class Problem extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export function text(value: unknown, label: string, max: number): string {
  if (typeof value !== "string" || value.trim() === "" || value.length > max) {
    throw new Problem(400, `${label} must be between 1 and ${max} characters`);
  }
  return value.trim();
}

export function whole(value: unknown, label: string, max: number): number {
  if (typeof value !== "number" || !Number.isInteger(value) || value < 1 || value > max) {
    throw new Problem(400, `${label} must be a whole number from 1 to ${max}`);
  }
  return value;
}

export const reportProblem: ErrorRequestHandler = (error, _req, res, _next) => {
  if (error instanceof Problem) {
    res.status(error.status).json({ error: error.message });
  } else if (error.status >= 400 && error.status < 500) {
    res.status(error.status).json({ error: "That request could not be read" });
  } else {
    console.error(error);
    res.status(500).json({ error: "Something went wrong" });
  }
};
