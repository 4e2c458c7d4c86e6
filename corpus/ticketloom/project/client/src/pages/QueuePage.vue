<script setup>
import { reactive, ref, watch } from 'vue'
import { useRouter } from 'vue-router'

import { api } from '../api.js'
import TicketRow from '../components/TicketRow.vue'

const router = useRouter()
const filter = reactive({ q: '', page: 1 })
const draft = reactive({ subject: '', body: '' })
const tickets = ref([])

async function load() {
  tickets.value = await api('GET', `/tickets?${new URLSearchParams(filter)}`)
}

async function open() {
  const ticket = await api('POST', '/tickets', draft)
  await router.push(`/tickets/${ticket.id}`)
}

watch(filter, load, { immediate: true })
</script>

<template>
  <label>Search <input v-model.lazy="filter.q" type="search" @change="filter.page = 1" /></label>
  <table>
    <tbody>
      <TicketRow v-for="ticket in tickets" :key="ticket.id" :ticket="ticket" :term="filter.q" />
    </tbody>
  </table>
  <button :disabled="filter.page === 1" @click="filter.page--">Newer</button>
  <button :disabled="tickets.length === 0" @click="filter.page++">Older</button>

  <h2>New ticket</h2>
  <form @submit.prevent="open">
    <label>Subject <input v-model="draft.subject" maxlength="160" required /></label>
    <textarea v-model="draft.body" rows="6" required />
    <button>Send</button>
  </form>
</template>
