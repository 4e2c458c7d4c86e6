import { call } from "../api";
import { Form } from "../Form";

export function Welcome({ onEnter }: { onEnter: () => void }) {
  return (
    <main>
      <h1>Plotboard</h1>
      <Form label="Sign in" onSend={(fields) => call("POST", "/sign-in", fields)} onDone={onEnter}>
        <input name="handle" placeholder="Handle" required />
        <input name="password" type="password" placeholder="Password" required />
      </Form>
      <h2>New to the society?</h2>
      <Form label="Join" onSend={(fields) => call("POST", "/join", fields)} onDone={onEnter}>
        <input name="handle" placeholder="Handle" required />
        <input name="phone" type="tel" placeholder="Phone (kept private)" required />
        <input name="password" type="password" placeholder="Password" minLength={10} required />
      </Form>
    </main>
  );
}
