import { useCallback, useEffect, useState } from "react";

export interface Me {
  handle: string;
  steward: boolean;
  csrf: string;
  units: "metres" | "rods";
}

export interface Plot {
  code: string;
  area: number;
  holder: string | null;
}

let csrf = "";

export async function call<T = void>(method: string, path: string, body?: object): Promise<T> {
  const response = await fetch(`/api${path}`, {
    method,
    headers: { "X-CSRF-Token": csrf, "Content-Type": body instanceof File ? body.type : "application/json" },
    body: body instanceof File ? body : JSON.stringify(body),
  });
  const answer = response.status === 204 ? undefined : await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

export async function whoAmI(): Promise<Me | null> {
  const me = await call<Me>("GET", "/me").catch(() => null);
  csrf = me?.csrf ?? "";
  return me;
}

/** Loads a resource and returns it with a function that loads it again. */
export function useResource<T>(path: string): [T | undefined, () => void] {
  const [value, setValue] = useState<T>();
  const reload = useCallback(() => {
    call<T>("GET", path).then(setValue, console.error);
  }, [path]);
  useEffect(reload, [reload]);
  return [value, reload];
}
