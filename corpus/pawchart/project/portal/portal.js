const $ = (selector, root = document) => root.querySelector(selector);
const money = (cents) => `$${(cents / 100).toFixed(2)}`;
let token = "";

async function call(path, method = "GET", body = undefined) {
  const response = await fetch(`/api${path}`, {
    method,
    headers: { Authorization: `Bearer ${token}` },
    body: body instanceof FormData ? body : JSON.stringify(body),
  });
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

const get = async (path) => (await call(path)).json();

// Wraps an event handler so that the page is redrawn, or the error shown, once it is done.
const action = (work) => async (event) => {
  event.preventDefault();
  try {
    await work(event);
    await draw();
    $("#notice").textContent = "";
  } catch (error) {
    $("#notice").textContent = error.message;
  }
};

const fields = (event) => Object.fromEntries(new FormData(event.target));

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

function row(text, label, work) {
  const item = element("li", { textContent: `${text} ` });
  if (label) item.append(element("button", { textContent: label, onclick: action(work) }));
  return item;
}

async function save(path, name) {
  const response = await call(`${path}/records/download?${new URLSearchParams({ name })}`);
  element("a", { href: URL.createObjectURL(await response.blob()), download: name.split("/").pop() }).click();
}

async function petCard(pet) {
  const path = `/pets/${pet.id}`;
  const card = $("#pet").content.cloneNode(true);
  const [guides, visits, records] = await Promise.all(["care", "visits", "records"].map((part) => get(`${path}/${part}`)));
  const toggle = () => call(path, "PATCH", { missing: !pet.missing });
  $("h3", card).textContent = `${pet.name}, ${pet.breed} ${pet.species}`;
  $("ul", card).append(
    pet.missing ? row("Missing", "Home again", toggle) : row("At home", "Report missing", toggle),
    pet.missing ? row("Poster", "Open", () => open(`/tag/${pet.tagCode}/poster`)) : "",
    ...guides.map((guide) => row(`${guide.title}: ${guide.advice}`)),
    ...visits.map((visit) =>
      row(`${visit.startsAt} ${visit.reason} (${visit.status})`, visit.status === "booked" && "Cancel", () =>
        call(`${path}/visits/${visit.id}`, "DELETE"),
      ),
    ),
    ...records.map((name) => row(name, "Download", () => save(path, name))),
  );
  $(".book", card).onsubmit = action((event) => call(`${path}/visits`, "POST", fields(event)));
  $(".upload", card).onsubmit = action((event) => call(`${path}/records`, "POST", new FormData(event.target)));
  return card;
}

async function draw() {
  const [me, pets, invoices] = await Promise.all([get("/me"), get("/pets"), get("/invoices?status=open")]);
  for (const name of ["name", "phone", "address"]) $("#profile").elements[name].value = me[name];
  $("#credit").textContent = `You are on the ${me.plan} plan, with ${money(me.creditCents)} of credit.`;
  $("#invoices").replaceChildren(
    ...invoices.map(({ id, description, amountCents }) =>
      row(`${description}: ${money(amountCents)}`, "Pay from credit", () => call(`/invoices/${id}/payment`, "POST")),
    ),
  );
  $("#pets").replaceChildren(...(await Promise.all(pets.map(petCard))));
  $("#enter").hidden = true;
  $("#account").hidden = false;
}

$("#enter").onsubmit = action(async (event) => {
  const response = await call(event.submitter.value, "POST", fields(event));
  token = (await response.json()).token;
});
$("#profile").onsubmit = action((event) => call("/me", "PATCH", fields(event)));
$("#new-pet").onsubmit = action((event) => call("/pets", "POST", fields(event)));
