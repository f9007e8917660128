import os

import pg8000.native
import redis

queue = redis.Redis(host="job_queue", socket_timeout=None)


def connect():
    return pg8000.native.Connection("potluck", host="db", password=os.environ["DB_PASSWORD"])


def query(sql, **values):
    with connect() as connection:
        rows = connection.run(sql, **values) or []
        return [dict(zip((column["name"] for column in connection.columns), row)) for row in rows]
