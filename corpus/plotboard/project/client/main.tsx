import { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import { call, whoAmI, type Me } from "./api";
import { Notices } from "./pages/Notices";
import { PlotPage } from "./pages/PlotPage";
import { SiteMap } from "./pages/SiteMap";
import { Swaps } from "./pages/Swaps";
import { Welcome } from "./pages/Welcome";

function Page({ me }: { me: Me }) {
  const { pathname } = window.location;
  const plot = /^\/plots\/([A-F]\d{1,2})$/.exec(pathname);
  if (plot) return <PlotPage code={plot[1]} me={me} />;
  if (pathname === "/swaps") return <Swaps />;
  if (pathname === "/notices") return <Notices me={me} />;
  return <SiteMap me={me} />;
}

function App() {
  const [me, setMe] = useState<Me | null>();
  const refresh = () => void whoAmI().then(setMe);
  useEffect(refresh, []);

  if (me === undefined) return null;
  if (me === null) return <Welcome onEnter={refresh} />;

  const otherUnits = me.units === "rods" ? "metres" : "rods";
  return (
    <>
      <nav>
        <a href="/">Site</a>
        <a href="/swaps">Seed swap</a>
        <a href="/notices">Notices</a>
        <a href={`/units/${otherUnits}?back=${encodeURIComponent(window.location.href)}`}>Show {otherUnits}</a>
        <button onClick={() => call("POST", "/sign-out").then(refresh)}>Sign out {me.handle}</button>
      </nav>
      <Page me={me} />
    </>
  );
}

createRoot(document.getElementById("root")!).render(<App />);
