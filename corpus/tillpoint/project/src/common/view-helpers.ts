import hbs from 'hbs';

const { SafeString, escapeExpression } = hbs.handlebars;

export function money(cents: number): string {
  return (cents / 100).toFixed(2);
}

export function registerHelpers(): void {
  hbs.registerHelper('money', money);
  hbs.registerHelper('lines', (text: string) => {
    const lines = text.split(/\r?\n/).map((line) => escapeExpression(line));
    return new SafeString(lines.join('<br>'));
  });
}
