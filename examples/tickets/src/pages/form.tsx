import { createContext, type ReactNode, use } from "react";

export const CsrfToken = createContext("");

export function Form({ action, children }: { action: string; children: ReactNode }) {
  return (
    <form method="post" action={action}>
      <input type="hidden" name="csrfToken" value={use(CsrfToken)} />
      {children}
    </form>
  );
}
