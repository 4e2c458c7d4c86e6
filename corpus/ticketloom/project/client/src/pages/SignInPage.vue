<script setup>
import { reactive, ref } from 'vue'
import { useRouter } from 'vue-router'

import { api, setSession } from '../api.js'

const router = useRouter()
const isNew = ref(false)
const form = reactive({ name: '', email: '', password: '' })

async function submit() {
  setSession(await api('POST', isNew.value ? '/accounts' : '/sessions', form))
  await router.push('/tickets')
}
</script>

<template>
  <form @submit.prevent="submit">
    <label><input v-model="isNew" type="checkbox" /> I am new here</label>
    <label v-if="isNew">Name <input v-model="form.name" required /></label>
    <label>Email <input v-model="form.email" type="email" required /></label>
    <label>Password <input v-model="form.password" type="password" minlength="12" required /></label>
    <button>{{ isNew ? 'Register' : 'Sign in' }}</button>
  </form>
</template>
