# With shareProcessNamespace this is the pod's PID 1, so it has to reap orphans. The build context is /usr/bin.
FROM scratch
COPY catatonit /pause
ENTRYPOINT ["/pause", "-P"]
