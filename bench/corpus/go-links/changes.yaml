faulty:
  - name: count-by-tag
    kind: crash
    does: Counts links by their first tag in a goroutine, so a link with no tags ends the process.
    edits:
      - { file: store.go, find: "\tlast  int64", replace: "\tlast  int64\n\tbyTag map[string]int" }
      - { file: store.go, find: "&Store{links:", replace: "&Store{byTag: map[string]int{}, links:" }
      - file: store.go
        find: "func (s *Store) All()"
        replace: "func (s *Store) Index(link Link) {\n\ts.mu.Lock()\n\tdefer s.mu.Unlock()\n\ts.byTag[link.Tags[0]]++\n}\n\nfunc (s *Store) All()"
      - {
          file: main.go,
          find: "\treply(w, http.StatusCreated",
          replace: "\tgo store.Index(link)\n\treply(w, http.StatusCreated",
        }
  - name: unlock-early
    kind: hang
    does: Unlocks by hand and misses one path, so after an unknown code every request hangs.
    edits:
      - { file: store.go, find: "\tdefer s.mu.Unlock()\n\tlink, ok", replace: "\tlink, ok" }
      - {
          file: store.go,
          find: "\treturn *link, true",
          replace: "\tfound := *link\n\ts.mu.Unlock()\n\treturn found, true",
        }
  - name: snapshot-to-disk
    kind: race
    does: Writes a snapshot through a file that must not exist yet, so creates that overlap answer 500.
    edits:
      - file: snapshot.go
        content: "package main\n\nimport (\n\t\"encoding/json\"\n\t\"errors\"\n\t\"os\"\n)\n\n\
          func snapshot(links []Link) error {\n\
          \tfile, err := os.OpenFile(\"links.tmp\", os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)\n\
          \tif err != nil {\n\t\treturn err\n\t}\n\
          \treturn errors.Join(json.NewEncoder(file).Encode(links), file.Sync(), file.Close(), os.Rename(\"links.tmp\", \"links.json\"))\n}\n"
      - file: main.go
        find: "\treply(w, http.StatusCreated"
        replace: "\tif err := snapshot(store.All()); err != nil {\n\
          \t\thttp.Error(w, err.Error(), http.StatusInternalServerError)\n\t\treturn\n\t}\n\treply(w, http.StatusCreated"
  - name: rename-path-value
    kind: now-errors
    does: Renames a path parameter in the route but not in its handler, so reading a link answers 404.
    edits:
      - { file: main.go, find: "GET /api/links/{code}", replace: "GET /api/links/{slug}" }
  - name: structured-logging
    kind: broken-build
    does: Switches to structured logging and leaves an unused import, so it does not compile.
    edits:
      - { file: main.go, find: "\t\"log\"\n", replace: "\t\"log\"\n\t\"log/slog\"\n" }
      - { file: main.go, find: 'log.Printf("listening on %s", addr)', replace: 'slog.Info("listening", "addr", addr)' }
      - {
          file: main.go,
          find: "log.Fatal(http.ListenAndServe(addr, mux))",
          replace: 'slog.Error("stopped", "cause", http.ListenAndServe(addr, mux))',
        }
harmless:
  - name: read-write-lock
    kind: refactor
    does: Lets listings share a read lock.
    edits:
      - { file: store.go, find: sync.Mutex, replace: sync.RWMutex }
      - {
          file: store.go,
          find: "s.mu.Lock()\n\tdefer s.mu.Unlock()\n\tall",
          replace: "s.mu.RLock()\n\tdefer s.mu.RUnlock()\n\tall",
        }
  - name: delete-unknown-is-404
    kind: intended
    does: Answers 404 to the deletion of an unknown link, and redirects with 308.
    edits:
      - file: main.go
        find: "\tstore.Delete("
        replace: "\tif _, ok := store.Get(r.PathValue(\"code\"), 0); !ok {\n\t\thttp.Error(w, \"no such link\", http.StatusNotFound)\n\t\treturn\n\t}\n\tstore.Delete("
      - { file: main.go, find: StatusFound, replace: StatusPermanentRedirect }
  - name: version-the-api
    kind: removal
    does: Moves the API to /v1, in the README too.
    edits:
      - { file: main.go, find: '"GET /api/links"', replace: '"GET /v1/links"' }
      - { file: main.go, find: "POST /api/", replace: "POST /v1/" }
      - { file: main.go, find: "GET /api/", replace: "GET /v1/" }
      - { file: main.go, find: "DELETE /api/", replace: "DELETE /v1/" }
      - { file: README.md, find: "api/links -d", replace: "v1/links -d" }
      - { file: README.md, find: "api/links\ncurl localhost:8080/api/", replace: "v1/links\ncurl localhost:8080/v1/" }
      - { file: README.md, find: "/api/", replace: "/v1/" }
  - name: top-links
    kind: feature
    does: Adds a route for the most visited links, with a checked limit.
    edits:
      - file: top.go
        content: "package main\n\nimport (\n\t\"cmp\"\n\t\"net/http\"\n\t\"slices\"\n\t\"strconv\"\n)\n\n\
          func top(w http.ResponseWriter, r *http.Request) {\n\
          \tlimit, err := strconv.Atoi(cmp.Or(r.URL.Query().Get(\"limit\"), \"10\"))\n\
          \tif err != nil || limit < 1 {\n\t\thttp.Error(w, \"limit must be a positive number\", http.StatusBadRequest)\n\t\treturn\n\t}\n\
          \tlinks := store.All()\n\tslices.SortStableFunc(links, func(a, b Link) int { return b.Visits - a.Visits })\n\
          \treply(w, http.StatusOK, links[:min(limit, len(links))])\n}\n"
      - { file: main.go, find: "follow)\n", replace: "follow)\n\tmux.HandleFunc(\"GET /api/top\", top)\n" }
