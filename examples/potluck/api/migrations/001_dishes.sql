create table dishes (
  id serial primary key,
  name text not null,
  cook text not null,
  token uuid not null default gen_random_uuid(),
  confirmed boolean not null default false
);
