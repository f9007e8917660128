import { hydrateRoot } from "react-dom/client";
import { App, type AppProps } from "./pages/app.tsx";

const props: AppProps = JSON.parse(document.getElementById("props")?.textContent ?? "");

hydrateRoot(document.getElementById("root") as HTMLElement, <App {...props} />);
