<script setup>
import MarkdownIt from 'markdown-it'
import { computed } from 'vue'

const props = defineProps({ source: { type: String, required: true } })

const markdown = new MarkdownIt({ breaks: true }).disable('image')
const html = computed(() => markdown.render(props.source))
</script>

<template>
  <div class="prose" v-html="html" />
</template>
