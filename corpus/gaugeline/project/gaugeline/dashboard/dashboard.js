const signIn = document.querySelector("#sign-in");
const options = document.querySelector("#chart-options");
const status = document.querySelector("#status");
let token = "";

async function api(method, path, body) {
  const response = await fetch(`/api${path}`, {
    method,
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
    body: body && JSON.stringify(body),
  });
  const result = await response.json();
  if (!response.ok) {
    throw new Error(typeof result.detail === "string" ? result.detail : "Check the form and try again");
  }
  return result;
}

function onSubmit(form, handler) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    handler(Object.fromEntries(new FormData(form))).catch((error) => {
      status.textContent = error.message;
    });
  });
}

function alertItem(alert) {
  const item = document.createElement("li");
  item.textContent = `${new Date(alert.raised_at * 1000).toLocaleString()} - ${alert.summary}`;
  return item;
}

function draw(points) {
  const values = points.map((point) => point.value);
  const low = Math.min(...values);
  const span = Math.max(...values) - low || 1;
  const gap = 600 / Math.max(values.length - 1, 1);
  const corners = values.map((value, index) => `${index * gap},${190 - ((value - low) / span) * 180}`);
  document.querySelector("polyline").setAttribute("points", corners.join(" "));
}

onSubmit(signIn, async (credentials) => {
  ({ token } = await api("POST", "/tokens", credentials));
  const [me, devices, alerts] = await Promise.all(["/me", "/devices", "/alerts"].map((path) => api("GET", path)));
  options.elements.device.replaceChildren(...devices.map((device) => new Option(device.name, device.id)));
  options.elements.metric.value = me.preferences.last_metric ?? "temperature";
  document.querySelector("#alerts").replaceChildren(...alerts.map(alertItem));
  status.textContent = `Signed in as ${me.display_name}`;
  signIn.hidden = true;
  document.querySelector("main").hidden = false;
});

onSubmit(options, async ({ device, metric }) => {
  draw(await api("GET", `/devices/${Number(device)}/series?${new URLSearchParams({ metric })}`));
  await api("PATCH", "/me", { last_metric: metric });
});
