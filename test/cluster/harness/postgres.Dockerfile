# Stands in for postgres:17, which has nss_wrapper and no user 1000. It keeps Node, so that an app can use its psql.
ARG BASE_IMAGE=node:24-bookworm-slim
FROM ${BASE_IMAGE}
RUN mkdir /etc/postgresql-common \
    && echo "create_main_cluster = false" >/etc/postgresql-common/createcluster.conf \
    && apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
        -o Dpkg::Options::=--force-confold \
        libnss-wrapper postgresql \
    && rm -rf /var/lib/apt/lists/* \
    && userdel node
