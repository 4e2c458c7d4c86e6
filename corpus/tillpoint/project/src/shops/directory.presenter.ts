import hbs from 'hbs';
import { DirectoryQuery } from './shops.dto';

const { escapeExpression } = hbs.handlebars;

function placeName(town: string): string {
  return town.charAt(0).toUpperCase() + town.slice(1);
}

/** The line above the results, such as "2 shops called <q>bakery</q> in <b>Ludlow</b>". */
export function describeResults(count: number, query: DirectoryQuery): string {
  const parts = [count === 1 ? '1 shop' : `${count || 'No'} shops`];
  if (query.name) {
    parts.push(`called <q>${escapeExpression(query.name)}</q>`);
  }
  if (query.town) {
    parts.push(`in <b>${placeName(query.town)}</b>`);
  }
  return parts.join(' ');
}
