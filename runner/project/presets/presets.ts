import type { PresetName } from "../../../crds/config.ts";
import { mariadb, mysql } from "./mysql.ts";
import { postgres } from "./postgres.ts";
import type { Preset } from "./preset.ts";

const redis: Preset = {
  image: "redis:7",
  env: ({ REDIS_PASSWORD = "", ...rest }) => ({
    REDIS_PASSWORD,
    ...(REDIS_PASSWORD && { REDISCLI_AUTH: REDIS_PASSWORD }),
    ...rest,
  }),
  // Each write goes to a file at once, so that a snapshot has it.
  serve: String.raw`
server=$(program redis-server valkey-server)
mkdir -p "$data"
"$server" --dir "$data" --bind "$bind" --port "$PORT" --protected-mode no --requirepass "$REDIS_PASSWORD" \
  --save "" --appendonly yes --appendfsync no --loglevel warning`,
  ready: `"$(program redis-cli valkey-cli)" -p "$PORT" ping | grep PONG`,
};

const mongodb: Preset = {
  image: "mongo:7",
  env: (given) => given,
  // Its journal would otherwise take 100 MB a file, to be copied at each reset.
  serve: String.raw`
server=$(program mongod)
mkdir -p "$data"
"$server" --dbpath "$data" --bind_ip "$bind" --port "$PORT" --nounixsocket --logpath "$HOME/mongod.log" --logappend \
  --setParameter diagnosticDataCollectionEnabled=false --wiredTigerCacheSizeGB 0.25 \
  --wiredTigerEngineConfigString "log=(prealloc=false,file_max=1MB)" || { tail -n 5 "$HOME/mongod.log"; exit 1; }`,
};

export const presets: Record<PresetName, Preset> = { postgres, mysql, mariadb, redis, mongodb };
