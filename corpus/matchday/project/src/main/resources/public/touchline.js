const byId = (id) => document.getElementById(id);

async function api(method, path, body) {
  const token = localStorage.getItem("token");
  const response = await fetch(`/api${path}`, {
    method,
    headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
    body: body && JSON.stringify(body),
  });
  if (response.status === 401) localStorage.removeItem("token");
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(answer.error ?? "Something went wrong");
  return answer;
}

function fill(id, rows) {
  byId(id).replaceChildren();
  for (const cells of rows) {
    const row = byId(id).insertRow();
    for (const cell of cells) row.insertCell().textContent = cell;
  }
}

function score(match) {
  if (match.homeGoals === null) return "v";
  return `${match.homeGoals}-${match.awayGoals}${match.agreed ? "" : " (to be agreed)"}`;
}

async function refresh() {
  const division = `/divisions/${Number(byId("division").value)}`;
  const [table, fixtures] = await Promise.all([api("GET", `${division}/table`), api("GET", `${division}/fixtures`)]);
  fill("table", table.map((line) => [line.team, line.played, line.goalsFor, line.goalsAgainst, line.points]));
  fill("fixtures", fixtures.map((match) => [match.playedOn, match.home, score(match), match.away, match.ground]));
  const open = fixtures.filter((match) => !match.agreed);
  byId("score").fixture.replaceChildren(...open.map((match) => new Option(`${match.home} v ${match.away}`, match.id)));
  byId("score").hidden = !localStorage.getItem("token");
  byId("sign-in").hidden = !byId("score").hidden;
}

// Runs an action, shows what came of it and redraws the page.
function on(id, type, action) {
  byId(id).addEventListener(type, async (event) => {
    event.preventDefault();
    byId("message").textContent = await action(event).catch((error) => error.message);
    await refresh();
  });
}

on("sign-in", "submit", async ({ target }) => {
  const { token, name } = await api("POST", "/tokens", Object.fromEntries(new FormData(target)));
  localStorage.setItem("token", token);
  target.reset();
  return `Welcome, ${name}.`;
});

on("sign-out", "click", async () => {
  await api("DELETE", "/tokens");
  localStorage.removeItem("token");
  return "Signed out.";
});

on("score", "submit", async ({ target, submitter }) => {
  const fixture = `/fixtures/${Number(target.fixture.value)}`;
  const result = { homeGoals: target.home.valueAsNumber, awayGoals: target.away.valueAsNumber };
  if (submitter.value === "report") await api("PUT", `${fixture}/result`, result);
  else await api("POST", `${fixture}/agreement`, result);
  return "Thank you.";
});

const divisions = await api("GET", "/divisions");
byId("division").append(...divisions.map((division) => new Option(division.name, division.id)));
byId("division").addEventListener("change", refresh);
await refresh();
