import { useEffect, useState } from "react";

function read(name: string): string {
  const fragment = new URLSearchParams(window.location.hash.slice(1));
  return fragment.get(name) ?? "";
}

/** Follows one value in the address's fragment, such as the plot in "#plot=B4". */
export function useFragment(name: string): string {
  const [value, setValue] = useState(() => read(name));
  useEffect(() => {
    const update = () => setValue(read(name));
    window.addEventListener("hashchange", update);
    return () => window.removeEventListener("hashchange", update);
  }, [name]);
  return value;
}
