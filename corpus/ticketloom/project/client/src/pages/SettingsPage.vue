<script setup>
import { onMounted, reactive, ref } from 'vue'

import { api, setSession, state } from '../api.js'

const { name, company, phone } = state.session.profile
const contact = reactive({ name, company, phone })
const draft = reactive({ name: '', text: '' })
const snippets = ref([])

async function saveContact() {
  setSession({ ...state.session, profile: await api('PATCH', '/me', contact) })
}

async function add() {
  snippets.value.push(await api('POST', '/snippets', draft))
}

async function remove(snippet) {
  await api('DELETE', `/snippets/${snippet.id}`)
  snippets.value = snippets.value.filter(({ id }) => id !== snippet.id)
}

onMounted(async () => (snippets.value = await api('GET', '/snippets')))
</script>

<template>
  <form @submit.prevent="saveContact">
    <label>Name <input v-model="contact.name" required /></label>
    <label>Company <input v-model="contact.company" /></label>
    <label>Phone <input v-model="contact.phone" type="tel" /></label>
    <button>Save</button>
  </form>

  <h2>Snippets</h2>
  <p v-for="snippet in snippets" :key="snippet.id">
    {{ snippet.name }} <button @click="remove(snippet)">Remove</button>
  </p>
  <form @submit.prevent="add">
    <label>Name <input v-model="draft.name" required /></label>
    <textarea v-model="draft.text" rows="4" required />
    <button>Add</button>
  </form>
</template>
