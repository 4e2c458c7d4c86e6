<script setup>
import { onMounted, ref } from 'vue'

import { api, save, state } from '../api.js'
import AttachmentList from '../components/AttachmentList.vue'
import MarkdownText from '../components/MarkdownText.vue'
import { when } from '../display.js'

const props = defineProps({ id: { type: String, required: true } })

const path = `/tickets/${props.id}`
const ticket = ref(null)
const snippets = ref([])
const body = ref('')

async function load() {
  ticket.value = await api('GET', path)
  snippets.value = await api('GET', '/snippets')
}

async function change(fields) {
  Object.assign(ticket.value, await api('PATCH', path, fields))
}

async function insert(snippet) {
  body.value += (await api('GET', `${path}/drafts/${snippet.id}`)).text
}

async function reply() {
  await api('POST', `${path}/messages`, { body: body.value })
  body.value = ''
  await load()
}

onMounted(load)
</script>

<template>
  <main v-if="ticket">
    <h1>{{ ticket.subject }}</h1>
    <p>{{ ticket.status }}, {{ ticket.priority }}</p>
    <button @click="change({ status: 'solved' })">Mark solved</button>
    <button v-if="state.session?.profile.role === 'agent'" @click="change({ priority: 'urgent' })">Escalate</button>
    <button @click="save(`${path}/transcript`, `ticket-${ticket.id}.txt`)">Transcript</button>
    <article v-for="message in ticket.messages" :key="message.id">
      <p>{{ message.author }} <strong v-if="message.fromAgent">Support</strong> {{ when(message.createdAt) }}</p>
      <MarkdownText :source="message.body" />
    </article>
    <form @submit.prevent="reply">
      <textarea v-model="body" rows="6" required />
      <button v-for="snippet in snippets" :key="snippet.id" type="button" @click="insert(snippet)">
        {{ snippet.name }}
      </button>
      <button>Reply</button>
    </form>
    <AttachmentList :ticket-id="ticket.id" />
  </main>
</template>
