import type { Preset } from "./preset.ts";

/** Its other programs are beside it, where PATH has only a link to it or Debian's slow wrappers. */
const findPrograms = `server=$(program postgres)
bin=$(dirname "$(readlink -f "$server")")`;

export const postgres: Preset = {
  image: "postgres:17",
  portVariable: "PGPORT",
  env({ POSTGRES_USER = "app", POSTGRES_DB = POSTGRES_USER, ...rest }) {
    return { PGHOST: "127.0.0.1", PGUSER: POSTGRES_USER, PGDATABASE: POSTGRES_DB, POSTGRES_USER, POSTGRES_DB, ...rest };
  },
  // It refuses to run as root, which a local side is. Making its data needs a name for the user, which a pod's has not.
  serve: String.raw`${findPrograms}
as=
[ "$(id -u)" != 0 ] || as="$(program unshare) --map-user=65534 --map-group=65534"
if [ ! -d "$data" ]; then
  named=
  if ! id -un >/dev/null 2>&1; then
    echo "postgres:x:$(id -u):$(id -g)::/:/bin/false" >"$HOME/passwd"
    echo "postgres:x:$(id -g):" >"$HOME/group"
    named="env LD_PRELOAD=libnss_wrapper.so NSS_WRAPPER_PASSWD=$HOME/passwd NSS_WRAPPER_GROUP=$HOME/group"
  fi
  $as $named "$bin/initdb" --pgdata="$data" --username="$PGUSER" --auth=trust --encoding=UTF8 --no-sync --wal-segsize=1 >/dev/null
  echo "host all all all trust" >>"$data/pg_hba.conf"
  if [ "$PGDATABASE" != postgres ]; then
    printf 'CREATE DATABASE "%s"\n' "$(printf %s "$PGDATABASE" | sed 's/"/""/g')" |
      $as $named "$server" --single -D "$data" -F -c log_checkpoints=off postgres >/dev/null
  fi
fi
rm -f "$data/postmaster.pid"
$as "$server" -D "$data" -h "$bind" -p "$PORT" -k "" -F -c full_page_writes=off -c shared_buffers=32MB \
  -c dynamic_shared_memory_type=mmap -c log_checkpoints=off`,
  ready: `${findPrograms}\n"$bin/pg_isready"`,
};
