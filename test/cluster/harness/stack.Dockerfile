# Stands in for the images of Postgres, Redis, Python and buildah. Like postgres:17, it has nss_wrapper and no user 1000.
ARG BASE_IMAGE=node:24-bookworm-slim
FROM ${BASE_IMAGE}
RUN mkdir /etc/postgresql-common \
    && echo "create_main_cluster = false" >/etc/postgresql-common/createcluster.conf \
    && apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
        -o Dpkg::Options::=--force-confold \
        buildah ca-certificates libnss-wrapper postgresql python-is-python3 python3-venv redis-server \
    && rm -rf /var/lib/apt/lists/* \
    && userdel node
ARG PIP_INDEX
RUN printf '[global]\nindex-url = %s\ntrusted-host = %s\n' "http://$PIP_INDEX/" "$PIP_INDEX" >/etc/pip.conf
