const dateTime = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' })

export function when(timestamp) {
  return dateTime.format(new Date(timestamp))
}

export function kilobytes(size) {
  return `${Math.ceil(size / 1024)} kB`
}

/** Marks the first place where the search term appears. */
export function highlight(text, term) {
  const start = term ? text.toLowerCase().indexOf(term.toLowerCase()) : -1
  if (start < 0) return text
  const end = start + term.length
  return `${text.slice(0, start)}<mark>${text.slice(start, end)}</mark>${text.slice(end)}`
}
