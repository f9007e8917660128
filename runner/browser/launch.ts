import { existsSync } from "node:fs";
import { chromium, type LaunchOptions } from "playwright-core";
import which from "which";
import { RunError } from "../../crds/verdict.ts";
import { chromiumAdvice } from "./install-advice.ts";

const programs = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const macApps = [
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
];

export function findChromium(): string {
  const named = process.env.TRIALRUN_CHROMIUM;
  if (named && !existsSync(named))
    throw new RunError("MissingTool", `TRIALRUN_CHROMIUM names ${named}, which does not exist.`);
  const found =
    named ||
    [...programs.map((name) => which.sync(name, { nothrow: true })), ...macApps, chromium.executablePath()].find(
      (path) => path && existsSync(path),
    );
  if (found) return found;
  throw new RunError("MissingTool", `Browser steps need Chromium. ${chromiumAdvice()}`);
}

export function launchOptions(): LaunchOptions {
  return {
    executablePath: findChromium(),
    // Each context has a proxy. These keep what a proxy does not cover, DNS and WebRTC, off the network.
    args: [
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
      "--disable-quic",
      "--disable-gpu",
    ],
    env: { PATH: process.env.PATH ?? "", HOME: process.env.HOME ?? "", TMPDIR: process.env.TMPDIR ?? "/tmp" },
    // Whoever launches it closes it, after the sides.
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
  };
}
