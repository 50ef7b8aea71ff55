# Publishes a tag such as v1.2.3. docs/architecture.md lists the variables and secrets that it needs.
name: release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  REGISTRY: ${{ vars.REGISTRY }}
  IMAGE: ${{ vars.REGISTRY }}/windlass

jobs:
  check:
    # Compiling the EC2 SDK takes 9 GB of memory, more than a private repository's runners have.
    runs-on: ${{ vars.RUNNER_AMD64 || 'ubuntu-24.04' }}
    timeout-minutes: 120
    outputs:
      version: ${{ steps.versions.outputs.version }}
      rust: ${{ steps.versions.outputs.rust }}
    steps:
      - name: Check the settings
        env:
          HAS_LOGIN: ${{ secrets.REGISTRY_USERNAME != '' && secrets.REGISTRY_PASSWORD != '' }}
        run: |
          fail() { echo "::error::$1"; exit 1; }
          [[ -n $REGISTRY ]] || fail "Set the repository variable REGISTRY to HOST/PATH."
          [[ $HAS_LOGIN == true ]] || fail "Set the secrets REGISTRY_USERNAME and REGISTRY_PASSWORD."
          (( $(free --giga | awk '/^Mem:/ {print $2}') >= 10 )) ||
            fail "The build needs 9 GB of memory. Name larger runners in RUNNER_AMD64 and RUNNER_ARM64."
      - uses: actions/checkout@v5
        with: {persist-credentials: false}
      - name: Check that the tag, Cargo and the chart agree
        id: versions
        run: |
          field() { sed -n "s/^$1 *[=:] *//p" "$2" | tr -d '"'; }
          version=${GITHUB_REF_NAME#v}
          for source in "version Cargo.toml" {version,appVersion}" operator/chart/Chart.yaml"; do
            read -r name file <<<"$source"
            found=$(field "$name" "$file")
            if [[ $found != "$version" ]]; then
              echo "::error file=$file::The tag says $version, but $name in $file is $found."
              exit 1
            fi
          done
          printf 'version=%s\nrust=%s\n' "$version" "$(field rust-version Cargo.toml)" >>"$GITHUB_OUTPUT"
      - name: Install Rust
        env:
          RUST: ${{ steps.versions.outputs.rust }}
        run: |
          rustup toolchain install "$RUST" --profile minimal --component clippy,rustfmt
          rustup default "$RUST"
      - name: Check the advisories
        run: |
          ./dev --help >/dev/null # Installs the pinned tools.
          .tools/programs/bin/cargo-deny --locked check
      - run: .ci/run

  binary:
    needs: check
    strategy: &architectures
      matrix:
        include:
          - {arch: amd64, runner: "${{ vars.RUNNER_AMD64 || 'ubuntu-24.04' }}"}
          - {arch: arm64, runner: "${{ vars.RUNNER_ARM64 || 'ubuntu-24.04-arm' }}"}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    # An older glibc than the image's, so that the binary runs on more hosts.
    container: rust:${{ needs.check.outputs.rust }}-bookworm
    steps:
      - uses: actions/checkout@v5
        with: {persist-credentials: false}
      - name: Build
        env:
          ARCHIVE: windlass-${{ needs.check.outputs.version }}-linux-${{ matrix.arch }}.tar.gz
        run: |
          cargo build --release --locked --bin windlass
          target/release/windlass crds | cmp - crds/manifests/crds.yaml
          ln -s windlass target/release/kubectl-windlass
          tar -czf "$ARCHIVE" LICENSE -C target/release windlass kubectl-windlass
      - uses: actions/upload-artifact@v5
        with:
          name: binary-${{ matrix.arch }}
          path: windlass-*.tar.gz
          if-no-files-found: error

  image:
    needs: check
    # Each on its own architecture: under emulation the build would take hours.
    strategy: *architectures
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    env:
      TAG: ${{ needs.check.outputs.version }}-${{ matrix.arch }}
    steps:
      - uses: actions/checkout@v5
        with: {persist-credentials: false}
      - name: Build
        run: |
          docker build --file operator/Dockerfile --tag "$IMAGE:$TAG" \
            --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" \
            --label "org.opencontainers.image.revision=$GITHUB_SHA" .
          docker run --rm --read-only "$IMAGE:$TAG" crds | cmp - crds/manifests/crds.yaml
      - &login
        name: Log in to the registry
        env:
          USERNAME: ${{ secrets.REGISTRY_USERNAME }}
          PASSWORD: ${{ secrets.REGISTRY_PASSWORD }}
        run: docker login "${REGISTRY%%/*}" --username "$USERNAME" --password-stdin <<<"$PASSWORD"
      - run: docker push "$IMAGE:$TAG"

  chart:
    needs: check
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    env:
      VERSION: ${{ needs.check.outputs.version }}
    steps:
      - uses: actions/checkout@v5
        with: {persist-credentials: false}
      - name: Package
        run: |
          ./dev --help >/dev/null # Installs the pinned tools.
          helm=.tools/programs/bin/helm
          sed -i "/^image:/,/^$/s|^  repository: .*|  repository: $IMAGE|" operator/chart/values.yaml
          $helm package operator/chart
          $helm template "windlass-$VERSION.tgz" | grep -F "$IMAGE:$VERSION"
      - uses: actions/upload-artifact@v5
        with:
          name: chart
          path: windlass-*.tgz
          if-no-files-found: error

  # Nothing bears the plain version until everything is built. No code of the repository runs here.
  publish:
    needs: [check, binary, image, chart]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    env:
      VERSION: ${{ needs.check.outputs.version }}
    steps:
      - uses: actions/download-artifact@v6
        with: {merge-multiple: true}
      - *login
      - name: Join the images under one tag
        run: docker buildx imagetools create --tag "$IMAGE:$VERSION" "$IMAGE:$VERSION"-{amd64,arm64}
      - name: Push the chart
        run: helm push "windlass-$VERSION.tgz" "oci://$REGISTRY/charts" --registry-config ~/.docker/config.json
      - name: Make the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          PRERELEASE: ${{ contains(github.ref_name, '-') }}
        run: |
          sha256sum windlass-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes \
            --prerelease="$PRERELEASE" windlass-* SHA256SUMS
