create table if not exists wineries (
  id varchar(36) primary key,
  name varchar(100) not null
);

create table if not exists members (
  id varchar(36) primary key,
  winery_id varchar(36) not null references wineries,
  email varchar_ignorecase(120) not null unique,
  password_hash varchar(60) not null,
  display_name varchar(60) not null,
  phone varchar(30),
  role varchar(10) not null
);

create table if not exists tokens (
  digest char(64) primary key,
  member_id varchar(36) not null references members,
  expires_at timestamp with time zone not null
);

create table if not exists batches (
  id varchar(36) primary key,
  winery_id varchar(36) not null references wineries,
  name varchar(100) not null,
  variety varchar(60) not null,
  vintage int not null,
  litres int not null,
  stage varchar(12) not null
);

create table if not exists panels (
  seq bigint generated always as identity primary key,
  batch_id varchar(36) not null references batches,
  sampled_on date not null,
  ph double precision not null,
  acidity double precision not null,
  free_so2 double precision not null,
  alcohol double precision not null
);

create table if not exists alert_rules (
  id varchar(36) primary key,
  winery_id varchar(36) not null references wineries,
  title varchar(80) not null,
  formula varchar(160) not null
);

create table if not exists labels (
  batch_id varchar(36) primary key references batches,
  code char(12) not null unique,
  notes varchar(2000) not null
);
