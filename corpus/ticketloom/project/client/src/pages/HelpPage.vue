<script setup>
import { onMounted, ref } from 'vue'

import { api } from '../api.js'
import MarkdownText from '../components/MarkdownText.vue'

const q = ref('')
const articles = ref([])

async function search() {
  articles.value = await api('GET', `/articles?q=${encodeURIComponent(q.value)}`)
}

onMounted(search)
</script>

<template>
  <form @submit.prevent="search">
    <label>How can we help? <input v-model="q" type="search" maxlength="100" /></label>
  </form>
  <article v-for="article in articles" :key="article.id">
    <h2>{{ article.title }}</h2>
    <MarkdownText :source="article.body" />
  </article>
</template>
