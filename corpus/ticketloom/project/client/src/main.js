import { createApp } from 'vue'
import { createRouter, createWebHashHistory } from 'vue-router'

import { state } from './api.js'
import App from './App.vue'
import HelpPage from './pages/HelpPage.vue'
import QueuePage from './pages/QueuePage.vue'
import SettingsPage from './pages/SettingsPage.vue'
import SignInPage from './pages/SignInPage.vue'
import TicketPage from './pages/TicketPage.vue'

const router = createRouter({
  history: createWebHashHistory(),
  routes: [
    { path: '/', component: HelpPage, meta: { open: true } },
    { path: '/sign-in', component: SignInPage, meta: { open: true } },
    { path: '/tickets', component: QueuePage },
    { path: '/tickets/:id(\\d+)', component: TicketPage, props: true },
    { path: '/settings', component: SettingsPage },
  ],
})

router.beforeEach((to) => {
  state.notice = ''
  return to.meta.open || state.session ? true : '/sign-in'
})

const app = createApp(App)
app.config.errorHandler = (error) => (state.notice = error.message)
app.use(router).mount('#app')
