import { existsSync, readdirSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, delimiter, dirname, isAbsolute, join } from "node:path";
import { addonEnv } from "../addons.ts";

const systemFolders = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store"];

/** Memory allocators count the processors there, and MongoDB's aborts without it. */
const processors = "/sys/devices/system/cpu";

/** What programs need of /etc. The rest of it holds keys and tokens. */
const systemSettings = [
  "alternatives",
  "ca-certificates",
  "crypto-policies",
  "fonts",
  "group",
  "ld.so.cache",
  "ld.so.conf",
  "ld.so.conf.d",
  "localtime",
  "mime.types",
  "os-release",
  "passwd",
  "pki/ca-trust",
  "pki/tls/certs",
  "protocols",
  "services",
  "ssl/certs",
  "ssl/openssl.cnf",
].map((name) => `/etc/${name}`);

/** Debian's Java links its own settings to these. */
const javaSettings = () =>
  readdirSync("/etc").flatMap((name) => (/^java-\d+-openjdk$/.test(name) ? [`/etc/${name}`] : []));

/** What a program in PREFIX/bin keeps beside it. The prefix itself may be a home folder, or hold a login. */
const prefixFolders = ["lib", "lib64", "libexec", "include", "versions", "version", "pyvenv.cfg", "Cellar", "opt"];

/** The read-only part of a side's file system: the system, and the toolchains that are on PATH. */
export function toolchainMounts(path: string): string[] {
  const binFolders = [dirname(process.execPath), ...path.split(delimiter)].filter(
    (folder) => isAbsolute(folder) && existsSync(folder) && !`${homedir()}/`.startsWith(join(folder, "/")),
  );
  const toolchains = binFolders
    .flatMap((folder) => [folder, realpathSync(folder)])
    .flatMap((folder) => {
      const prefix = dirname(folder);
      if (existsSync(join(prefix, "pkg/tool"))) return [prefix]; // Go
      const isInPrefix = ["bin", "shims"].includes(basename(folder));
      return [folder, ...(isInPrefix ? prefixFolders.map((name) => join(prefix, name)) : [])];
    });
  const wanted = [
    ...new Set([...systemFolders, processors, ...systemSettings, ...javaSettings(), ...toolchains]),
  ].filter((item) => existsSync(item));
  return wanted.filter((item) => !wanted.some((other) => item.startsWith(`${other}/`)));
}

/** npm and its like put the caller's own project on PATH, and a side must bring its own tools. */
export function toolchainPath(path = process.env.PATH ?? ""): string {
  const folders = path.split(delimiter).filter((folder) => isAbsolute(folder) && !folder.endsWith("node_modules/.bin"));
  return [...new Set([...folders, dirname(process.execPath)])].join(delimiter);
}

export function localBuildEnv(): Record<string, string> {
  const prefix = dirname(dirname(process.execPath));
  return existsSync(join(prefix, "include/node/node.h")) ? addonEnv(prefix) : {};
}
