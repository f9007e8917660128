import type { ServiceConfig } from "../../../crds/config.ts";
import { shellWord } from "../../../lib/shell.ts";
import type { ComposeService } from "./service.ts";

/** TLS, SSH, debuggers and live reloading. */
const sidePorts = [443, 8443, 22, 9229, 9230, 5858, 5678, 2345, 5005, 24_678, 35_729];
const httpCheck =
  /^(?:\S*\/)?(?:curl|wget) [^|;&]*?\bhttp:\/\/(?:localhost|127\.0\.0\.1|0\.0\.0\.0)(?::(\d{1,5}))?(\/[^\s"'$|;&]*)?["']?(?=\s|$)[^|;&]*(?:\|\| *exit 1)?$/;

/** How a service is reached, and how to tell that it is ready. */
export function portSettingsOf({
  ports = [],
  expose = [],
  healthcheck = [],
}: ComposeService): Pick<ServiceConfig, "port" | "publish" | "ready"> {
  const [kind, ...words] = healthcheck;
  const check = kind === "CMD" ? words.map(shellWord).join(" ") : kind === "CMD-SHELL" ? words.join(" ") : "";
  // Asked by Trialrun itself, so that it also works where the source runs without the image's curl.
  const [isHttp, checkedPort = "80", path = "/"] = httpCheck.exec(check.trim()) ?? [];
  const declared = [...ports.map(({ target }) => target), ...expose];
  const port = declared.find((one) => !sidePorts.includes(one)) ?? (isHttp ? Number(checkedPort) : undefined);
  const published = ports.flatMap(({ published, target }) => (published ? [[published, target]] : []));
  return {
    port,
    publish: Object.fromEntries(published),
    ready: isHttp && Number(checkedPort) === port ? path : check ? { run: check } : undefined,
  };
}
