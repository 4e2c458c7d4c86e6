<script setup>
import { setSession, state } from './api.js'
</script>

<template>
  <header>
    <RouterLink to="/">Ticketloom help</RouterLink>
    <template v-if="state.session">
      <RouterLink to="/tickets">Tickets</RouterLink>
      <RouterLink to="/settings">{{ state.session.profile.name }}</RouterLink>
      <RouterLink to="/" @click="setSession(null)">Sign out</RouterLink>
    </template>
    <RouterLink v-else to="/sign-in">Sign in</RouterLink>
  </header>
  <p v-if="state.notice" role="alert">{{ state.notice }}</p>
  <RouterView :key="$route.path" />
</template>

<style>
body {
  max-width: 56rem;
  margin: 1rem auto;
  font-family: system-ui, sans-serif;
}
header {
  display: flex;
  gap: 1.5rem;
}
label,
textarea,
table {
  display: block;
  width: 100%;
  margin: 0.5rem 0;
}
article {
  border-top: 1px solid #ccd;
}
[role='alert'] {
  color: #b3261e;
}
</style>
