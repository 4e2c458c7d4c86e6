const ENTITIES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  "'": '&#39;',
}

export class Markup {
  constructor(readonly text: string) {}
}

type Part = Markup | string | number | Part[]

function render(part: Part): string {
  if (part instanceof Markup) return part.text
  if (Array.isArray(part)) return part.map(render).join('')
  return String(part).replace(/[&<>"']/g, (character) => ENTITIES[character])
}

export function html(strings: TemplateStringsArray, ...parts: Part[]) {
  return new Markup(strings.reduce((text, next, index) => text + render(parts[index - 1]) + next))
}
