import type { Preset } from "./preset.ts";

const literal = (text: string) => `'${text.replace(/['\\]/g, "\\$&").replaceAll("\n", "\\n")}'`;
const identifier = (name: string) => `\`${name.replaceAll("`", "``")}\``;

/** MySQL and MariaDB share one script, so that a laptop with either can run both. */
function mysqlLike(image: string, programs: string): Preset {
  return {
    image,
    portVariable: "MYSQL_TCP_PORT",
    env(given) {
      const setting = (name: string, usual: string) => given[`MARIADB_${name}`] ?? given[`MYSQL_${name}`] ?? usual;
      const [database, user] = [setting("DATABASE", "app"), setting("USER", "app")];
      const passwords = new Map([
        [user, setting("PASSWORD", "app")],
        ["root", setting("ROOT_PASSWORD", "")],
      ]);
      const accounts = [...passwords].flatMap(([name, password]) =>
        ["%", "127.0.0.1"].flatMap((host) => {
          const account = `${literal(name)}@'${host}'`;
          return [
            `CREATE USER IF NOT EXISTS ${account};`,
            `ALTER USER ${account} IDENTIFIED BY ${literal(password)};`,
            `GRANT ALL ON *.* TO ${account} WITH GRANT OPTION;`,
          ];
        }),
      );
      return {
        TRIALRUN_SETUP_SQL: [`CREATE DATABASE IF NOT EXISTS ${identifier(database)};`, ...accounts].join("\n"),
        TRIALRUN_CLIENT_SETTINGS: `[client]\nhost=127.0.0.1\nuser=root\n[mysql]\ndatabase=${database}`,
        MYSQL_PWD: passwords.get("root") ?? "",
        ...given,
      };
    },
    serve: String.raw`
server=$(program ${programs})
set -- --no-defaults --datadir="$data" --loose-innodb-log-file-size=4M --loose-innodb-redo-log-capacity=8M
as_root=
[ "$(id -u)" != 0 ] || as_root=--user=root
if [ ! -d "$data" ]; then
  if "$server" --version | grep -q MariaDB; then
    "$(program mariadb-install-db mysql_install_db)" "$@" --auth-root-authentication-method=normal --skip-test-db \
      --skip-name-resolve >/dev/null
  else
    "$server" "$@" $as_root --initialize-insecure
  fi
fi
printf '%s\n' "$TRIALRUN_SETUP_SQL" >"$HOME/setup.sql"
printf '%s\n' "$TRIALRUN_CLIENT_SETTINGS" >"$HOME/.my.cnf"
"$server" "$@" $as_root --init-file="$HOME/setup.sql" --bind-address="$bind" --port="$PORT" --socket=./socket \
  --pid-file="$data/server.pid" --secure-file-priv="$HOME" --skip-name-resolve --skip-log-bin --loose-mysqlx=0 \
  --performance-schema=0 --innodb-flush-log-at-trx-commit=2 --character-set-server=utf8mb4`,
    ready: `"$(program mariadb mysql)" --connect-timeout=2 --execute="SELECT 1"`,
  };
}

export const mysql = mysqlLike("mysql:8.4", "mysqld mariadbd");
export const mariadb = mysqlLike("mariadb:11", "mariadbd mysqld");
