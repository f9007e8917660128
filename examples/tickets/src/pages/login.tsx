import { Form } from "./form.tsx";

export function LoginPage() {
  return (
    <section className="card narrow">
      <h1>Welcome back</h1>
      <Form action="/login">
        <label>
          Email <input name="email" type="email" required />
        </label>
        <label>
          Password <input name="password" type="password" required />
        </label>
        <button type="submit">Sign in</button>
      </Form>
    </section>
  );
}
