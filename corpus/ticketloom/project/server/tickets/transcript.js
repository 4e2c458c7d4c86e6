import nunjucks from 'nunjucks'

const plainText = new nunjucks.Environment([], { autoescape: false, trimBlocks: true })

const LAYOUT = `Ticket {{ ticket.id }}: {{ ticket.subject }}
Opened by {{ ticket.requester }}, now {{ ticket.status }}
{% if note %}
Note: {{ note }}
{% endif %}
{% for message in messages %}

{{ message.createdAt.toISOString() }} {{ message.author }}{{ " (support)" if message.fromAgent }}
    {{ message.body | indent(4) }}
{% endfor %}
`

export function transcript(ticket, messages, note) {
  return plainText.renderString(LAYOUT, { ticket, messages, note })
}
