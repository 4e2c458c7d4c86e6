import type { Flag } from '../model'
import type { Change } from '../store/history'
import { html, type Markup } from './html'

function page(title: string, content: Markup) {
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <title>${title} · Flagpost</title>
        <style>
          body {
            font-family: system-ui;
            margin: 2rem auto;
            max-width: 60rem;
          }
          td,
          th {
            padding: 0.4rem 1rem 0.4rem 0;
            text-align: left;
          }
        </style>
      </head>
      <body>
        <h1>${title}</h1>
        ${content}
      </body>
    </html>`.text
}

function action(path: string, label: string, csrf: string) {
  return html`<form method="post" action="/console/${path}">
    <input type="hidden" name="csrf" value="${csrf}" />
    <button>${label}</button>
  </form>`
}

export function signInPage(problem = '') {
  return page(
    'Sign in',
    html`<p role="alert">${problem}</p>
      <form method="post" action="/console/sign-in">
        <label>Team <input name="name" required /></label>
        <label>Password <input name="password" type="password" minlength="12" required /></label>
        <button>Sign in</button>
      </form>`,
  )
}

function flagRow(flag: Flag, csrf: string) {
  const rules = flag.rules.map(
    (rule) => html`<div>${rule.attribute} ${rule.operator} ${rule.values.join(', ')}</div>`,
  )
  return html`<tr>
    <td><code>${flag.key}</code></td>
    <td>${flag.description}</td>
    <td>${rules.length ? rules : 'everyone'}</td>
    <td>${flag.enabled ? `on for ${flag.rollout}%` : 'off'}</td>
    <td>${action(`flags/${flag.key}/toggle`, flag.enabled ? 'Switch off' : 'Switch on', csrf)}</td>
  </tr>`
}

export function flagsPage(flags: Flag[], changes: Change[], search: string, csrf: string) {
  const history = changes.map(
    ({ at, flag, summary }) => html`<li>${at.toISOString()} ${flag}: ${summary}</li>`,
  )
  return page(
    'Flags',
    html`<form><input name="search" type="search" placeholder="Search" value="${search}" /></form>
      <table>
        <tr>
          <th>Key</th>
          <th>Description</th>
          <th>Audience</th>
          <th>State</th>
        </tr>
        ${flags.map((flag) => flagRow(flag, csrf))}
      </table>
      <h2>Recent changes</h2>
      <ul>
        ${history}
      </ul>
      ${action('keys', 'Replace API keys', csrf)} ${action('sign-out', 'Sign out', csrf)}`,
  )
}

export function keysPage(keys: { manage: string; sdk: string }) {
  return page(
    'New API keys',
    html`<p>The old keys no longer work. These are shown only once.</p>
      <p>Manage: <code>${keys.manage}</code></p>
      <p>SDK: <code>${keys.sdk}</code></p>
      <a href="/console">Back to the flags</a>`,
  )
}
