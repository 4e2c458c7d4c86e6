import { useEffect, useRef } from "react";
import { useResource, type Me, type Plot } from "../api";
import { areaIn } from "../format";
import { useFragment } from "../fragment";

function caption(code: string, plots: Plot[], me: Me): string {
  if (!code) return "Choose a plot.";
  const plot = plots.find((candidate) => candidate.code === code);
  if (!plot) return `There is no plot <b>${code}</b> on this site.`;
  const state = plot.holder ? "under cultivation" : "vacant";
  return `<a href="/plots/${plot.code}">Plot ${plot.code}</a> is ${areaIn(me.units, plot.area)} and ${state}.`;
}

export function SiteMap({ me }: { me: Me }) {
  const [plots] = useResource<Plot[]>("/plots");
  const chosen = useFragment("plot");
  const status = useRef<HTMLParagraphElement>(null);

  // The live region stays mounted so that screen readers announce each change.
  useEffect(() => {
    if (plots && status.current) {
      status.current.innerHTML = caption(chosen, plots, me);
    }
  }, [chosen, plots, me]);

  return (
    <main>
      <h1>The site</h1>
      <div className="site">
        {plots?.map((plot) => (
          <a key={plot.code} href={`#plot=${plot.code}`} className={plot.holder ? "taken" : ""}>
            {plot.code}
          </a>
        ))}
      </div>
      <p ref={status} role="status" />
    </main>
  );
}
