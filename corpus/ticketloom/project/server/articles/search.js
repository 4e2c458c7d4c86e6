const MAX_RESULTS = 20
const FILLER = new Set(['a', 'an', 'the', 'how', 'do', 'i', 'my', 'to'])

function keywords(phrase) {
  return phrase
    .toLowerCase()
    .split(' ')
    .filter((word) => word && !FILLER.has(word))
}

/** Articles that mention any of the words, with matches in the title first. */
export async function searchArticles(articles, phrase) {
  const all = await articles.findAsync({}).sort({ title: 1 })
  const words = keywords(phrase)
  if (words.length === 0) return all.slice(0, MAX_RESULTS)

  const pattern = new RegExp(words.join('|'), 'i')
  const score = (article) => 2 * pattern.test(article.title) + pattern.test(article.body)
  return all
    .filter(score)
    .sort((a, b) => score(b) - score(a))
    .slice(0, MAX_RESULTS)
}
