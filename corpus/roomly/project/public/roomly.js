'use strict';

const csrfToken = document.querySelector('meta[name="csrf-token"]').content;

async function send(method, url, type, body) {
  const response = await fetch(url, { method, body, headers: { 'Content-Type': type, 'X-CSRF-Token': csrfToken } });
  if (!response.ok) {
    window.alert('That change was not saved.');
  }
  return response.ok;
}

document.getElementById('preferences')?.addEventListener('change', ({ target }) => {
  const value = target.type === 'checkbox' ? target.checked : target.value;
  const patch = { [target.dataset.group]: { [target.name]: value } };
  send('PATCH', '/account/preferences', 'application/json', JSON.stringify(patch));
});

document.getElementById('handout')?.addEventListener('change', async ({ target }) => {
  const [file] = target.files;
  const url = `/bookings/${target.dataset.booking}/handouts/${encodeURIComponent(file.name)}`;
  if (await send('PUT', url, 'application/octet-stream', file)) {
    window.location.reload();
  }
});

const timeline = document.getElementById('timeline');
if (timeline) {
  const [opens, closes] = window.schedule.hours.map((hour) => hour * 60);
  const percent = (minutes) => `${(100 * minutes) / (closes - opens)}%`;
  for (const slot of window.schedule.slots) {
    const block = document.createElement('span');
    block.textContent = slot.title;
    block.style.left = percent(slot.start_minute - opens);
    block.style.width = percent(slot.end_minute - slot.start_minute);
    timeline.append(block);
  }
}
