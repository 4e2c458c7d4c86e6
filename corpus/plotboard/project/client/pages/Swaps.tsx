import { useState } from "react";
import { call, useResource } from "../api";
import { Form } from "../Form";

interface Offer {
  id: number;
  crop: string;
  variety: string;
  packets: number;
  giver: string;
}

function Offers({ offers = [], onClaim }: { offers?: Offer[]; onClaim: () => void }) {
  return offers.map((offer) => (
    <Form key={offer.id} label="Take a packet" onSend={() => call("POST", `/swaps/${offer.id}/claim`)} onDone={onClaim}>
      {offer.crop}, {offer.variety}: {offer.packets} from {offer.giver}
    </Form>
  ));
}

export function Swaps() {
  const [search, setSearch] = useState("");
  const [order, setOrder] = useState("newest");
  const [offers, reload] = useResource<Offer[]>(`/swaps?${new URLSearchParams({ search, order })}`);
  const [wishes, reloadWishes] = useResource<{ crops: string[]; matches: Offer[] }>("/swaps/wishes");

  async function give({ crop, variety, link, packets }: Record<string, string>) {
    const named = variety ? { variety } : await call<object>("POST", "/swaps/lookup", { link });
    await call("POST", "/swaps", { crop, packets: Number(packets), ...named });
  }

  const wish = ({ crops }: Record<string, string>) =>
    call("PUT", "/swaps/wishes", { crops: crops.split(",").filter((crop) => crop.trim()) });

  return (
    <main>
      <h1>Seed swap</h1>
      <input placeholder="Search" value={search} onChange={(event) => setSearch(event.target.value)} />
      <select value={order} onChange={(event) => setOrder(event.target.value)}>
        <option value="newest">Newest</option>
        <option value="crop">By crop</option>
        <option value="plenty">Most packets</option>
      </select>
      <Offers offers={offers} onClaim={reload} />

      <h2>Give seed</h2>
      <Form label="Offer" onSend={give} onDone={reload}>
        <input name="crop" placeholder="Crop" required />
        <input name="variety" placeholder="Variety" />
        <input name="link" type="url" placeholder="or its catalogue page" />
        <input name="packets" type="number" min={1} max={50} defaultValue={1} />
      </Form>

      <h2>Wish list</h2>
      <Form label="Save" onSend={wish} onDone={reloadWishes}>
        <input name="crops" placeholder="leek, runner bean" defaultValue={wishes?.crops.join(", ")} />
      </Form>
      <Offers offers={wishes?.matches} onClaim={reloadWishes} />
    </main>
  );
}
