# Run by scripts/dist, which gives the version and the date, and fills .task/extra.
version: 2
project_name: webai
dist: .task/dist

snapshot:
  version_template: "{{ .Env.VERSION }}"

builds:
  - main: ./cmd/webai
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    mod_timestamp: "{{ .Env.SOURCE_DATE_EPOCH }}"
    ldflags: ["-s -w -X main.release=v{{ .Version }}"]

archives:
  - name_template: &stem "webai_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    wrap_in_directory: true
    format_overrides: [{ goos: windows, formats: [zip] }]
    # A fixed owner and time let the same commit give the same bytes.
    builds_info: { owner: root, group: root, mode: 0755 }
    files:
      - { src: LICENSE, info: &plain { owner: root, group: root, mode: 0644, mtime: "{{ .Env.COMMIT_DATE }}" } }
      - { src: "*.md", info: *plain }
      - { src: "docs/*", info: *plain }
      - { src: "contrib/*/*", info: *plain }
      - { src: ".task/extra/man/*.1", dst: man, info: *plain }
      - { src: ".task/extra/completions/*", dst: completions, info: *plain }

nfpms:
  - formats: [deb]
    file_name_template: *stem
    maintainer: The webai project <webai-cli@users.noreply.github.com>
    homepage: &homepage https://github.com/webai-cli/webai
    description: |-
      Ask ChatGPT, Gemini, Grok or Claude in your own Chrome, and save the answer
      webai sends a prompt to a chat site in your own signed-in Chrome, waits for
      the answer, and saves it with every file and image in it.
    section: utils
    priority: optional
    suggests: [chromium | google-chrome-stable]
    mtime: "{{ .Env.COMMIT_DATE }}"
    contents:
      - { src: LICENSE, dst: /usr/share/doc/webai/copyright }
      - { src: "*.md", dst: /usr/share/doc/webai/ }
      - { src: "docs/*", dst: /usr/share/doc/webai/docs/ }
      - { src: .task/extra/contrib, dst: /usr/share/doc/webai/contrib, type: tree }
      - { src: "contrib/systemd/*", dst: /usr/lib/systemd/user/ }
      - { src: ".task/extra/man/*.gz", dst: /usr/share/man/man1/ }
      - { src: .task/extra/completions/webai.bash, dst: /usr/share/bash-completion/completions/webai }
      - { src: .task/extra/completions/_webai, dst: /usr/share/zsh/vendor-completions/_webai }
      - { src: .task/extra/completions/webai.fish, dst: /usr/share/fish/vendor_completions.d/webai.fish }

brews:
  - description: Ask ChatGPT, Gemini, Grok or Claude in your own Chrome, and save the answer
    homepage: *homepage
    license: MIT
    url_template: "https://github.com/webai-cli/webai/releases/download/v{{ .Version }}/{{ .ArtifactName }}"
    repository: { owner: webai-cli, name: homebrew-tap }
    skip_upload: true
    extra_install: |
      man1.install Dir["man/*.1"]
      bash_completion.install "completions/webai.bash" => "webai"
      zsh_completion.install "completions/_webai"
      fish_completion.install "completions/webai.fish"
      doc.install Dir["docs/*"]
    service: |
      run [opt_bin/"webai", "reconcile"]
      run_type :interval
      interval 120
    test: assert_match version.to_s, shell_output("#{bin}/webai version")

checksum:
  name_template: checksums.txt
