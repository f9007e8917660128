package main

import "testing"

func TestCountsVisits(t *testing.T) {
	store := NewStore()
	code := store.Add("https://example.com", nil).Code
	store.Get(code, 1)
	if link, _ := store.Get(code, 0); link.Visits != 1 {
		t.Fatalf("got %d visits, want 1", link.Visits)
	}
}
