import { useState } from "react";
import { call, useResource, type Me, type Plot } from "../api";
import { Form } from "../Form";
import { areaIn, journalHtml } from "../format";

interface Detail extends Plot {
  plan: { motto: string; watering: string; beds: Record<string, { crop?: string }> };
  journal: { id: number; body: string; written: string }[];
}

const words = (value: unknown) => (typeof value === "string" ? value : "");

function Composer({ path, onDone }: { path: string; onDone: () => void }) {
  const [draft, setDraft] = useState("");

  async function attach(file: File) {
    const { url } = await call<{ url: string }>("POST", `${path}/photos?label=${encodeURIComponent(file.name)}`, file);
    setDraft((current) => `${current}\n\n![Photograph](${url})`);
  }

  return (
    <Form
      label="Add entry"
      onSend={() => call("POST", `${path}/journal`, { body: draft }).then(() => setDraft(""))}
      onDone={onDone}
    >
      <textarea aria-label="Entry" value={draft} onChange={(event) => setDraft(event.target.value)} />
      <input
        type="file"
        accept="image/*"
        onChange={({ target }) => target.files?.[0] && attach(target.files[0]).catch(alert)}
      />
    </Form>
  );
}

export function PlotPage({ code, me }: { code: string; me: Me }) {
  const path = `/plots/${code}`;
  const [plot, reload] = useResource<Detail>(path);
  if (!plot) return null;

  const mine = plot.holder === me.handle;
  const revise = (field: string, value: string) => call("PATCH", `${path}/plan`, { field, value });

  return (
    <main>
      <h1>Plot {plot.code}</h1>
      <p>
        {areaIn(me.units, plot.area)}, {plot.holder ? `worked by ${plot.holder}` : "vacant"}
      </p>
      {!plot.holder && <Form label="Take this plot" onSend={() => call("POST", `${path}/tenancy`)} onDone={reload} />}
      {plot.holder && (mine || me.steward) && (
        <Form label="Give up this plot" onSend={() => call("DELETE", `${path}/tenancy`)} onDone={reload} />
      )}

      <h2>Planting plan</h2>
      <blockquote>{words(plot.plan.motto)}</blockquote>
      <p>Watering: {words(plot.plan.watering) || "not arranged"}</p>
      <ul>
        {Object.entries(plot.plan.beds).map(([name, bed]) => (
          <li key={name}>
            {name}: {words(bed.crop)}
          </li>
        ))}
      </ul>
      {mine && (
        <>
          <Form label="Plant" onSend={({ bed, crop }) => revise(`beds.${bed}.crop`, crop)} onDone={reload}>
            <input name="bed" placeholder="Bed" required />
            <input name="crop" placeholder="Crop" required />
          </Form>
          <Form label="Save" onSend={({ field, value }) => revise(field, value)} onDone={reload}>
            <select name="field">
              <option value="motto">Motto</option>
              <option value="watering">Watering</option>
            </select>
            <input name="value" required />
          </Form>
        </>
      )}

      <h2>Journal</h2>
      {mine && <Composer path={path} onDone={reload} />}
      {plot.journal.map((entry) => (
        <article key={entry.id}>
          <time>{entry.written}</time>
          <div dangerouslySetInnerHTML={{ __html: journalHtml(entry.body) }} />
          {mine && <Form label="Remove" onSend={() => call("DELETE", `${path}/journal/${entry.id}`)} onDone={reload} />}
        </article>
      ))}
    </main>
  );
}
