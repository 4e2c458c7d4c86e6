import { useState, type ReactNode } from "react";

interface Props {
  label: string;
  onSend: (fields: Record<string, string>) => Promise<unknown>;
  onDone?: () => void;
  children?: ReactNode;
}

export function Form({ label, onSend, onDone, children }: Props) {
  const [problem, setProblem] = useState("");

  async function send(form: HTMLFormElement) {
    try {
      await onSend(Object.fromEntries(new FormData(form)) as Record<string, string>);
      setProblem("");
      form.reset();
      onDone?.();
    } catch (error) {
      setProblem((error as Error).message);
    }
  }

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        send(event.currentTarget);
      }}
    >
      {children}
      <button>{label}</button>
      {problem && <span role="alert">{problem}</span>}
    </form>
  );
}
