package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/url"
	"os"
)

var store = NewStore()

func reply(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	json.NewEncoder(w).Encode(value)
}

func create(w http.ResponseWriter, r *http.Request) {
	var body struct {
		URL  string   `json:"url"`
		Tags []string `json:"tags"`
	}
	if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
		http.Error(w, "the body must be JSON", http.StatusBadRequest)
		return
	}
	if parsed, err := url.Parse(body.URL); err != nil || parsed.Host == "" {
		http.Error(w, "url must be absolute", http.StatusBadRequest)
		return
	}
	link := store.Add(body.URL, body.Tags)
	reply(w, http.StatusCreated, link)
}

func read(w http.ResponseWriter, r *http.Request) {
	if link, ok := store.Get(r.PathValue("code"), 0); ok {
		reply(w, http.StatusOK, link)
		return
	}
	http.NotFound(w, r)
}

func follow(w http.ResponseWriter, r *http.Request) {
	if link, ok := store.Get(r.PathValue("code"), 1); ok {
		http.Redirect(w, r, link.URL, http.StatusFound)
		return
	}
	http.NotFound(w, r)
}

func remove(w http.ResponseWriter, r *http.Request) {
	store.Delete(r.PathValue("code"))
	w.WriteHeader(http.StatusNoContent)
}

func main() {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) { fmt.Fprintln(w, "links is running") })
	mux.HandleFunc("GET /api/links", func(w http.ResponseWriter, r *http.Request) { reply(w, http.StatusOK, store.All()) })
	mux.HandleFunc("POST /api/links", create)
	mux.HandleFunc("GET /api/links/{code}", read)
	mux.HandleFunc("DELETE /api/links/{code}", remove)
	mux.HandleFunc("GET /r/{code}", follow)

	addr := ":" + cmp.Or(os.Getenv("PORT"), "8080")
	log.Printf("listening on %s", addr)
	log.Fatal(http.ListenAndServe(addr, mux))
}
