import type { Me } from "./api";

const SQUARE_METRES_PER_ROD = 25.29;

export function areaIn(units: Me["units"], area: number): string {
  return units === "rods" ? `${Math.round(area / SQUARE_METRES_PER_ROD)} rods` : `${area} m²`;
}

function escapeHtml(source: string): string {
  return source.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/** Journal entries know paragraphs, **bold** and ![captioned](/photographs). */
export function journalHtml(source: string): string {
  return escapeHtml(source)
    .replace(/\*\*([^*\n]{1,200})\*\*/g, "<strong>$1</strong>")
    .replace(/!\[([^\]\n]{0,200})\]\((\/api\/plots\/[\w/.-]{1,200})\)/g, '<img src="$2" alt="$1">')
    .split(/\n{2,}/)
    .map((paragraph) => `<p>${paragraph}</p>`)
    .join("");
}

/** Notices know line breaks and *emphasis*. */
export function noticeHtml(source: string): string {
  return escapeHtml(source)
    .replace(/\*([^*\n]{1,200})\*/g, "<em>$1</em>")
    .replaceAll("\n", "<br>");
}
