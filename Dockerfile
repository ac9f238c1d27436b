# The image that `platformctl install` runs: docker build --tag platformctl:0.1.0 .
FROM rust:1.95-slim-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo build --release --locked --package platformctl

FROM gcr.io/distroless/cc-debian12:nonroot AS base
COPY --from=build /src/target/release/platformctl /usr/local/bin/platformctl
# A number, so that the kubelet can check `runAsNonRoot`.
USER 65532:65532

# The image inside the Crossplane package: docker build --target function .
FROM base AS function
ENTRYPOINT ["/usr/local/bin/platformctl", "function"]

FROM base
ENTRYPOINT ["/usr/local/bin/platformctl"]
