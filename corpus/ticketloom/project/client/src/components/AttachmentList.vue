<script setup>
import { onMounted, ref } from 'vue'

import { api, save } from '../api.js'
import { kilobytes } from '../display.js'

const props = defineProps({ ticketId: { type: Number, required: true } })

const base = `/tickets/${props.ticketId}/attachments`
const files = ref([])
const link = ref('')

async function upload(event) {
  const [file] = event.target.files
  files.value.push(await api('POST', `${base}?name=${encodeURIComponent(file.name)}`, file))
}

async function attachLink() {
  files.value.push(await api('POST', `${base}/links`, { link: link.value }))
  link.value = ''
}

onMounted(async () => (files.value = await api('GET', base)))
</script>

<template>
  <h2>Files</h2>
  <p v-for="file in files" :key="file.id">
    <button @click="save(`${base}/${file.id}`, file.name)">{{ file.name }}</button> {{ kilobytes(file.size) }}
  </p>
  <label>Upload <input type="file" @change="upload" /></label>
  <form @submit.prevent="attachLink">
    <label>Shared link <input v-model="link" type="url" required /> <button>Attach</button></label>
  </form>
</template>
