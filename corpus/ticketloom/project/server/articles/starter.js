// Loaded into an empty knowledge base, for agents to build on.
export default [
  {
    title: 'Finding your invoices',
    body: 'Invoices are issued on the first working day of the month. Open **Billing**, then **History**, to save one.',
  },
  {
    title: 'Sending us a screenshot',
    body: 'Open your ticket and choose a file of up to 2 MB, or paste a link from our file-sharing service.',
  },
  {
    title: 'When to expect a reply',
    body: 'We answer within one working day. Replying to a solved ticket opens it again and returns it to the queue.',
  },
]
