# From the repository's root: docker build -f operator/Dockerfile -t windlass .
# Both stages are one Debian release, because the binary links to its glibc.
FROM rust:1.95-trixie AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked --bin windlass

FROM debian:trixie-slim
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /source/target/release/windlass /usr/local/bin/
COPY LICENSE /usr/share/doc/windlass/
# A number, so that the kubelet can check runAsNonRoot.
USER 65532:65532
EXPOSE 8080
ENTRYPOINT ["/usr/local/bin/windlass"]
CMD ["run", "--listen=:8080"]
