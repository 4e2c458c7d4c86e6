const form = document.querySelector("form");
const table = document.querySelector("table");

async function refresh() {
  const headers = { Authorization: `Bearer ${sessionStorage.getItem("token")}` };
  const responses = await Promise.all([fetch("/api/batches", { headers }), fetch("/api/alerts", { headers })]);
  form.hidden = responses.every((response) => response.ok);
  table.replaceChildren();
  if (!form.hidden) return;

  const [batches, alerts] = await Promise.all(responses.map((response) => response.json()));
  for (const batch of batches) {
    const raised = alerts.filter((alert) => alert.batchId === batch.id).map((alert) => alert.rule);
    const row = table.insertRow();
    for (const text of [batch.name, batch.vintage, `${batch.litres} L`, batch.stage, raised.join(", ")]) {
      row.insertCell().textContent = text;
    }
  }
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const response = await fetch("/api/tokens", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(Object.fromEntries(new FormData(form))),
  });
  const answer = await response.json();
  form.querySelector("output").textContent = answer.detail ?? "";
  if (response.ok) {
    sessionStorage.setItem("token", answer.token);
    await refresh();
  }
});

refresh();
setInterval(refresh, 60_000);
