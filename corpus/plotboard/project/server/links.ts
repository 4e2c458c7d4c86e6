import { config } from "./config";

/** Where to send the browser after a detour, given the address it says it came from. */
export function returnAddress(candidate: unknown): string {
  if (typeof candidate === "string" && candidate.startsWith(config.publicUrl)) {
    return candidate;
  }
  return "/";
}

/** The map, opened at one plot. Gate signs carry a short link that leads here. */
export function mapAddress(code: string): string {
  return `/#plot=${encodeURIComponent(code.toUpperCase())}`;
}
