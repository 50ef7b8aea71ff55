# From the repository's root: docker build -f operator/Dockerfile -t windlass .

# Compiles the binary. It must be based on Debian.
ARG BUILD_IMAGE=rust:1.95-trixie
# Has the binary at /windlass. Name a Debian image of your own to package a binary that is already built.
ARG BINARY_IMAGE=build
# Lies under the final image. It must have no glibc, because the binary brings its own.
ARG BASE_IMAGE=scratch

FROM ${BUILD_IMAGE} AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked --bin windlass && cp target/release/windlass /windlass

# Gathers what the binary needs to run. Since version 2.34, glibc resolves names without further libraries.
# The package records are for vulnerability scanners, which look for them in status.d when an image has no dpkg.
FROM ${BINARY_IMAGE} AS files
RUN set -eu; \
    libraries=$(ldd /windlass | grep -o '/[^ ]*'); \
    mkdir -p /rootfs/var/lib/dpkg/status.d; \
    cp --dereference --parents $libraries /etc/os-release /etc/ssl/certs/ca-certificates.crt /rootfs; \
    for package in libc6 libgcc-s1 ca-certificates; do \
        dpkg-query --status "$package" >"/rootfs/var/lib/dpkg/status.d/$package"; \
        cp --dereference --parents "/usr/share/doc/$package/copyright" /rootfs; \
    done; \
    echo 'hosts: files dns' >/rootfs/etc/nsswitch.conf

FROM ${BASE_IMAGE}
COPY --from=files /rootfs/ /
COPY LICENSE providers/aws/schemas/NOTICE /usr/share/doc/windlass/
COPY --from=files /windlass /usr/local/bin/
ENV PATH=/usr/local/bin:/usr/bin:/bin
# A number, so that the kubelet can check runAsNonRoot.
USER 65532:65532
EXPOSE 8080
ENTRYPOINT ["/usr/local/bin/windlass"]
CMD ["run", "--listen=:8080"]
