package main

import (
	"slices"
	"strconv"
	"sync"
	"time"
)

type Link struct {
	Code    string    `json:"code"`
	URL     string    `json:"url"`
	Tags    []string  `json:"tags"`
	Visits  int       `json:"visits"`
	Created time.Time `json:"created"`
}

type Store struct {
	mu    sync.Mutex
	last  int64
	links map[string]*Link
}

func NewStore() *Store { return &Store{links: map[string]*Link{}} }

func (s *Store) Add(url string, tags []string) Link {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.last++
	link := &Link{Code: strconv.FormatInt(s.last, 36), URL: url, Tags: tags, Created: time.Now()}
	s.links[link.Code] = link
	return *link
}

// Get returns a link, after adding visits to its count.
func (s *Store) Get(code string, visits int) (Link, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	link, ok := s.links[code]
	if !ok {
		return Link{}, false
	}
	link.Visits += visits
	return *link, true
}

func (s *Store) All() []Link {
	s.mu.Lock()
	defer s.mu.Unlock()
	all := []Link{}
	for _, link := range s.links {
		all = append(all, *link)
	}
	slices.SortFunc(all, func(a, b Link) int { return a.Created.Compare(b.Created) })
	return all
}

func (s *Store) Delete(code string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.links, code)
}
