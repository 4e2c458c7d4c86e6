<script setup>
import { computed } from 'vue'

import { highlight, when } from '../display.js'

const props = defineProps({ ticket: { type: Object, required: true }, term: { type: String, default: '' } })

const subject = computed(() => highlight(props.ticket.subject, props.term))
</script>

<template>
  <tr>
    <td>
      <RouterLink :to="`/tickets/${ticket.id}`">#{{ ticket.id }}</RouterLink>
    </td>
    <td class="subject" v-html="subject" />
    <td>{{ ticket.requester }}</td>
    <td>{{ ticket.status }}, {{ ticket.priority }}</td>
    <td>{{ when(ticket.updatedAt) }}</td>
  </tr>
</template>
